import { strictness } from "@roundtrip/harness/policy";
import { ArrowRight, Check, Hand, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatAge, formatCount, formatDateTime, formatTokens } from "@/ui/format";
import { EffectLabel } from "./effect-label";
import { limits } from "./limits";
import type { Replay } from "./types";
import { describeApprovers, listOf } from "./words";

type Move = Replay["moves"][number];

const fills = { allow: "bg-text-2", ask: "bg-waiting", deny: "bg-wrong" };

function fillOf({ after, isChanged }: Move): string {
  return cn(fills[after], !isChanged && "opacity-35");
}

function labelOf({ before, after, isChanged, count }: Move): string {
  if (!isChanged) return `${formatTokens(count)} still ${after}`;
  return `${formatTokens(count)} ${before === after ? "ask differently" : `from ${before} to ${after}`}`;
}

export function ReplayReport({ replay }: { replay: Replay }): ReactNode {
  const { total, changed, easier, inexact, isPartial, load } = replay;
  if (total === 0)
    return <p className="text-text-3">Nobody made such a call in this time, so there is nothing to compare.</p>;
  const moves = replay.moves.toSorted(
    (a, b) => strictness[a.after] - strictness[b.after] || Number(b.isChanged) - Number(a.isChanged),
  );
  return (
    <div className="flex flex-col gap-3">
      <p className="text-text-2">
        <span className="mr-1 font-semibold text-text text-title tabular-nums">
          {formatTokens(changed)} of {formatTokens(total)}
        </span>{" "}
        {total === 1 ? "call" : "calls"} would get a different verdict
      </p>
      <div aria-hidden className="flex h-2 gap-0.5">
        {moves.map((move) => (
          <span key={labelOf(move)} className={cn("min-w-1 rounded-xs", fillOf(move))} style={{ flex: move.count }} />
        ))}
      </div>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-meta text-text-2">
        {moves.map((move) => (
          <li
            key={labelOf(move)}
            className={cn("flex items-center gap-1.5", move.isChanged && "font-semibold text-text")}
          >
            <span aria-hidden className={cn("size-2 rounded-xs", fillOf(move))} />
            {labelOf(move)}
          </li>
        ))}
      </ul>
      <ul className="flex flex-col gap-1.5 text-text-2">
        {easier > 0 ? (
          <Finding icon={TriangleAlert} isLoud>
            {formatCount(easier, "call becomes", "calls become")} easier to run.
          </Finding>
        ) : (
          <Finding icon={Check}>No call becomes easier to run.</Finding>
        )}
        {load.map(({ approvers, before, after }) => (
          <Finding key={approvers.join("\n")} icon={Hand}>
            {listOf(approvers, " or ") || "People"} would have had {formatCount(after, "approval")}
            {approvers.length === 0 && " of their own"} to decide instead of {formatTokens(before)}.
          </Finding>
        ))}
        {inexact > 0 && (
          <Finding icon={TriangleAlert} isLoud>
            {formatCount(inexact, "call")} could not be judged exactly: the record leaves out long values that a rule
            tests.
          </Finding>
        )}
        {isPartial && (
          <Finding icon={TriangleAlert} isLoud>
            Time ran out before the last call. Choose a shorter period.
          </Finding>
        )}
      </ul>
      {changed > 0 && <Examples examples={replay.examples} changed={changed} />}
    </div>
  );
}

function Finding({
  icon: Icon,
  isLoud,
  children,
}: {
  icon: LucideIcon;
  isLoud?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <li className={cn("flex gap-2 wrap-anywhere", isLoud && "font-medium text-waiting")}>
      <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0" />
      <span>{children}</span>
    </li>
  );
}

function describeChange(...sides: (readonly (readonly string[])[])[]): string {
  return `Approvers: ${[...new Set(sides.map(describeApprovers))].join(" → ")}`;
}

function Examples({ examples, changed }: Pick<Replay, "examples" | "changed">): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = examples
    .slice(0, showsAll ? undefined : limits.examplesShownFirst)
    .map((example, key) => ({ ...example, key }));
  return (
    <ul aria-label="Calls that would change" className="divide-y rounded-lg border bg-bg">
      {shown.map(({ key, at, email, threadId, tool, values, before, after }) => (
        <li key={key} className="flex flex-wrap items-center gap-x-3 px-3 py-1.5">
          <time dateTime={at} title={formatDateTime(at)} className="w-6 text-meta text-text-3">
            {formatAge(at)}
          </time>
          <a
            href={`/threads/${threadId}`}
            target="_blank"
            rel="noreferrer"
            title={`Open the thread of ${email}`}
            className="min-w-24 flex-1 truncate hover:underline"
          >
            {email}
          </a>
          <code title={`${tool} ${values}`} className="max-w-32 truncate">
            {values || tool}
          </code>
          <span title={describeApprovers(after.approvers)} className="flex items-center gap-1.5 text-meta">
            <EffectLabel effect={before.effect} className="gap-1" />
            <ArrowRight role="img" aria-label="becomes" className="size-3 text-text-3" />
            <EffectLabel effect={after.effect} className="gap-1" />
          </span>
          {before.effect === "ask" && after.effect === "ask" && (
            <span className="basis-full text-right text-meta text-text-2 wrap-anywhere">
              {describeChange(before.approvers, after.approvers)}
            </span>
          )}
        </li>
      ))}
      {shown.length < examples.length && (
        <li className="p-1">
          <Button variant="ghost" size="sm" onClick={() => setShowsAll(true)}>
            {examples.length < changed ? `Show ${examples.length} of them` : `Show all ${changed}`}
          </Button>
        </li>
      )}
    </ul>
  );
}
