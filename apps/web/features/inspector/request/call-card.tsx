import type { TracedCall } from "@roundtrip/harness/inspect";
import { asTold, type JournalEvent } from "@roundtrip/harness/journal";
import { indentJson } from "@roundtrip/harness/views";
import { type ReactNode, useEffect, useRef } from "react";
import { UntrustedBadge } from "@/features/approvals/untrusted-badge";
import { Calls } from "@/features/chat/conversation/calls";
import { Masked } from "@/features/chat/conversation/masked";
import { Subagents } from "@/features/chat/conversation/subagents";
import { EffectLabel } from "@/features/permissions/effect-label";
import { Badge } from "@/ui/badge";
import { formatCount, formatDuration } from "@/ui/format";
import type { Inspection } from "../use-inspection";
import { outcomeOf } from "../waterfall-row";
import { Framed } from "./block";

interface CallCardProps {
  run: Inspection;
  call: TracedCall;
  /** As the model wrote it. */
  input: string;
  events: JournalEvent[];
  isLinked: boolean;
}

const decisions = { approve: "Approved", deny: "Declined", expire: "Nobody answered in time", supersede: "Asked anew" };

/** A call, and all that became of it. */
export function CallCard({ run, call, input, events, isLinked }: CallCardProps): ReactNode {
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isLinked) card.current?.scrollIntoView({ block: "nearest" });
  }, [isLinked]);

  const { id, tool, verdict, result } = call;
  const own = events.filter((event) => "callId" in event && event.callId === id);
  const decided = own.findLast((event) => event.type === "call.decided");
  const ended = own.find((event) => event.type === "call.ended");
  const facts = [
    outcomeOf(call),
    result && formatCount(result.chars, "character"),
    result && call.startedAt !== null && !call.subagents && formatDuration(result.durationMs),
  ];
  return (
    <section
      ref={card}
      aria-label={`Call to ${tool}`}
      aria-current={isLinked || undefined}
      className="flex flex-col gap-1.5 rounded-lg border p-2.5 wrap-anywhere aria-[current]:border-control"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="mr-auto font-medium font-mono">{tool}</h3>
        {result?.untrustedFrom && <UntrustedBadge source={result.untrustedFrom} />}
        {run.findings.map(
          ({ kind, blame, calls }) =>
            calls.includes(id) && (
              <Badge key={kind} tone={blame}>
                {kind}
              </Badge>
            ),
        )}
      </div>
      <Framed text={indentJson(input)} language="json" />
      {verdict && (
        <p className="flex flex-wrap gap-x-1.5 text-meta text-text-3">
          <EffectLabel effect={verdict.effect} className="gap-1 [&_svg]:size-3" />
          {verdict.rule
            ? `by the rule ${verdict.rule.name} v${verdict.rule.version}`
            : verdict.effect === "deny" && "because no rule matched"}
          {verdict.reason && `: ${verdict.reason}`}
        </p>
      )}
      {decided && (
        <p className="text-meta text-text-2">
          {decisions[decided.decision]}
          {decided.personName && ` by ${decided.personName}`}
          {decided.input && ", with these arguments instead"}
          {decided.note && `: ${decided.note}`}
        </p>
      )}
      {decided?.input && <Framed text={indentJson(decided.input)} language="json" />}
      {call.subagents && (
        <div className="-mx-2.5 border-b">
          <Subagents subagents={call.subagents} Calls={Calls} />
        </div>
      )}
      <p className="mt-1 text-meta text-text-3">
        <span className="font-medium text-text-2">What the model was told</span> ·{" "}
        {facts.filter(Boolean).join(" · ") || "nothing yet"}
      </p>
      {ended && <Framed text={asTold(ended)} />}
      <Masked count={result?.masked ?? 0} />
    </section>
  );
}
