"use client";

import { ArrowLeftRight, Columns2 } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { RunFallback } from "@/features/inspector/run-fallback";
import { type Inspected, useInspected, useInspection } from "@/features/inspector/use-inspection";
import { Button } from "@/ui/button";
import { comparePath } from "@/ui/paths";
import { EmptyState } from "@/ui/states";
import { Setups } from "./setups";
import { Steps } from "./steps";
import { Summary } from "./summary";

export function CompareScreen(): ReactNode {
  const params = useSearchParams();
  const [left, right] = [params.get("left"), params.get("right")];
  if (left && right) return <Loader key={`${left} ${right}`} leftId={left} rightId={right} />;
  const action = (
    <Button asChild>
      <Link href="/runs">Pick runs</Link>
    </Button>
  );
  return (
    <EmptyState
      icon={Columns2}
      title="Compare two runs"
      description="Tick two in the list of runs."
      action={action}
      className="flex-1"
    />
  );
}

function Loader({ leftId, rightId }: { leftId: string; rightId: string }): ReactNode {
  const [left, right] = [useInspected(leftId), useInspected(rightId)];
  if (left.data && right.data) return <Comparison left={left.data} right={right.data} />;
  return <RunFallback query={left.data ? right : left} />;
}

function Comparison(props: { left: Inspected; right: Inspected }): ReactNode {
  const pair = { left: useInspection(props.left), right: useInspection(props.right) };
  const [leftId, rightId] = [pair.left.trace.runId, pair.right.trace.runId];
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-6xl flex-col gap-6 px-4 pt-3 pb-8">
        <header className="-mb-3 flex items-center gap-2">
          <Link href="/runs" className="rounded-sm text-text-3 hover:text-text">
            Runs
          </Link>
          <span aria-hidden className="text-text-3">
            /
          </span>
          <h1 className="mr-auto font-semibold text-heading">Compare</h1>
          <Button asChild variant="ghost">
            <Link href={`/runs?pick=${leftId}`}>Pick another</Link>
          </Button>
          <Button asChild>
            <Link href={comparePath(rightId, leftId)}>
              <ArrowLeftRight />
              Swap
            </Link>
          </Button>
        </header>
        <Summary {...pair} />
        <Setups left={pair.left.trace} right={pair.right.trace} />
        <Steps left={pair.left.trace} right={pair.right.trace} />
      </div>
    </div>
  );
}
