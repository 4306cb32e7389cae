import type { RunView } from "@roundtrip/harness/views";
import { RotateCw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { newThreadPath } from "@/ui/paths";
import { useThread } from "../thread-context";
import { useRunAction } from "../use-run-action";

export function Failure({ run, isLatest }: { run: RunView; isLatest: boolean }): ReactNode {
  const { mayContinue } = useThread();
  return (
    <Notice tone={isLatest ? "wrong" : "neutral"} action={isLatest && mayContinue(run) && <Remedies run={run} />}>
      <span className="font-medium">The run failed.</span> {run.message}
    </Notice>
  );
}

function Remedies({ run }: { run: RunView }): ReactNode {
  const retry = useRunAction("retry");
  const remedy = remedyFor(run, usePerson().role === "admin");
  return (
    <>
      {remedy && (
        <Button asChild>
          <Link href={remedy.href}>{remedy.label}</Link>
        </Button>
      )}
      <Button variant={remedy ? "ghost" : "secondary"} loading={retry.isPending} onClick={() => retry.mutate(run.id)}>
        <RotateCw />
        Retry
      </Button>
    </>
  );
}

/** Where to go when sending the same request again is unlikely to help. */
function remedyFor({ failure, setup, requests }: RunView, isAdmin: boolean): { label: string; href: string } | null {
  if (failure === "refusal" && setup) return { label: "Start a new thread", href: newThreadPath(setup.agent.name) };
  const status = requests.at(-1)?.outcome?.httpStatus;
  if (isAdmin && (status === 401 || status === 403)) return { label: "Connect a model", href: "/agents?connect=1" };
  return null;
}
