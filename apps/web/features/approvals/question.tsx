import { isDemoTool } from "@roundtrip/demo/names";
import type { Verdict } from "@roundtrip/harness/journal";
import { Hand } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useMemo } from "react";
import { Arguments, hasLines } from "@/features/chat/conversation/arguments";
import { useNow } from "@/features/chat/use-now";
import { usePerson } from "@/features/shell/person";
import { cn } from "@/ui/cn";
import { formatDateTime } from "@/ui/format";
import { rulePath } from "@/ui/paths";
import { useShowsWholeDiff } from "./file-changes";
import { limits } from "./limits";
import type { Approval } from "./queries";
import { TaintSources } from "./taint-sources";
import { anyOf, formatTimeLeft } from "./words";

interface WaitingHeaderProps {
  approvers: readonly string[];
  expiresAt: number | string;
  /** Undefined while it loads. */
  approval: Approval | undefined;
}

export function WaitingHeader({ approvers, expiresAt, approval }: WaitingHeaderProps): ReactNode {
  const left = new Date(expiresAt).getTime() - useNow(limits.clockTickMs);
  const awaited = approvers.length > 0 ? anyOf(approvers) : approval?.requester.name;
  const others = awaited ? `Waiting for ${awaited} to approve` : "Waiting for approval";
  return (
    <header className="flex flex-wrap items-center justify-between gap-x-4 bg-waiting-soft px-3.5 py-2 text-waiting">
      <h2 className="flex min-w-0 items-center gap-2 font-semibold text-heading wrap-anywhere">
        <Hand aria-hidden className="size-3.5 shrink-0" />
        {approval?.mayDecide ? "Waiting for your approval" : others}
      </h2>
      <p className="text-meta @max-md:pl-5.5">
        Expires in {formatTimeLeft(left)} · {formatDateTime(expiresAt)}
      </p>
    </header>
  );
}

interface QuestionProps {
  tool: string;
  input: string;
  verdict: Verdict | null;
  approval: Approval | undefined;
  /** A reason for asking that is not a rule. */
  children?: ReactNode;
}

/** The call on one side, and why it needs approval on the other. A text of several lines gets the full width. */
export function Question({ tool, input, verdict, approval, children }: QuestionProps): ReactNode {
  const isWide = useMemo(() => hasLines(input), [input]);
  const folded = useShowsWholeDiff(approval) ? "content" : undefined;
  return (
    <div className={cn("grid gap-x-4 gap-y-3 px-3.5 py-3", !isWide && "@xl:grid-cols-2")}>
      <div className="flex min-w-0 flex-col gap-1.5">
        <p className="font-medium font-mono wrap-anywhere">{tool}</p>
        {isDemoTool(tool) && <p className="text-meta text-text-2">Part of the demo: it reaches no real system.</p>}
        <Arguments label="Arguments" input={input} folded={folded} />
      </div>
      <div
        className={cn(
          "flex min-w-0 flex-col gap-1.5 wrap-anywhere",
          isWide ? "border-t pt-3" : "@max-xl:border-t @max-xl:pt-3 @xl:border-l @xl:pl-4",
        )}
      >
        {children}
        {verdict && (verdict.rule || !children) && (
          <p className="font-medium not-first:mt-2">{verdict.reason || "A rule asks for approval first."}</p>
        )}
        {approval?.staged && (
          <p className="text-meta/5 text-text-2">
            The command has run on a copy. Its changes are kept only if approved.
          </p>
        )}
        <div className="flex flex-col gap-0.5 text-meta/5 text-text-2">
          {verdict?.rule && <RuleFact {...verdict.rule} />}
          {approval && <Origin approval={approval} />}
        </div>
        {approval?.taint && <TaintSources taint={approval.taint} isAddressUnsupplied={approval.isAddressUnsupplied} />}
      </div>
    </div>
  );
}

function RuleFact({ name, version }: NonNullable<Verdict["rule"]>): ReactNode {
  const words = `${name}, version ${version}`;
  return (
    <Fact name="Rule">
      {usePerson().role === "admin" ? (
        <Link href={rulePath(name, version)} prefetch={false} className="underline underline-offset-2">
          {words}
        </Link>
      ) : (
        words
      )}
    </Fact>
  );
}

function Origin({ approval: { requester, agent, approvers, askedAt } }: { approval: Approval }): ReactNode {
  const isOwn = usePerson().id === requester.id;
  // Someone who approves their own call knows all of this.
  if (isOwn && approvers.length === 0) return null;
  return (
    <>
      <Fact name="Asked by">{isOwn ? "You" : requester.name}</Fact>
      <Fact name="Asked at">{formatDateTime(askedAt)}</Fact>
      <Fact name="Agent">{agent}</Fact>
      {approvers.length > 0 && <Fact name="Approvers">{approvers.join(", ")}</Fact>}
    </>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <p className="flex">
      <span className="w-18 shrink-0 text-text-3">{name} </span>
      <span className="min-w-0">{children}</span>
    </p>
  );
}
