import { taintInWords, type Verdict } from "@roundtrip/harness/journal";
import { type CallView, indentJson, inlineArguments } from "@roundtrip/harness/views";
import { Ban, Check, CircleAlert, CircleCheck, CircleHelp, CircleStop, Clock, Hand, Undo2 } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { RememberedLink } from "@/features/approvals/outcome";
import { UntrustedBadge } from "@/features/approvals/untrusted-badge";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { CopyButton } from "@/ui/copy-button";
import { formatCount, formatDuration } from "@/ui/format";
import { Spinner } from "@/ui/spinner";
import { Chevron } from "../chevron";
import { limits } from "../limits";
import { LongText } from "../long-text";
import { Approval } from "./approval";
import { CallProgress } from "./call-progress";
import { Masked } from "./masked";
import { Pictures } from "./pictures";
import { Subagents } from "./subagents";
import { UnknownOutcome } from "./unknown-outcome";

const standings = {
  allow: { word: "Allow", Icon: Check, colour: "text-text-2" },
  ask: { word: "Ask", Icon: Hand, colour: "text-waiting" },
  deny: { word: "Denied", Icon: Ban, colour: "text-wrong" },
  approved: { word: "Approved", Icon: Check, colour: "text-text-2" },
  expired: { word: "Expired", Icon: Clock, colour: "text-text-3" },
  withdrawn: { word: "Withdrawn", Icon: Undo2, colour: "text-text-3" },
  settled: { word: "Settled", Icon: CircleCheck, colour: "text-text-2" },
  error: { word: "Failed", Icon: CircleAlert, colour: "text-wrong" },
  stopped: { word: "Stopped", Icon: CircleStop, colour: "text-text-3" },
  unknown: { word: "Outcome unknown", Icon: CircleHelp, colour: "text-wrong" },
};

/** How a call ended outranks its verdict: an allowed call can fail, and one that needed approval can be denied. */
function standingOf({ status, verdict, ask, happened }: CallView): keyof typeof standings | undefined {
  if (happened !== null) return "settled";
  if (ask?.state === "expired" || ask?.state === "withdrawn" || ask?.state === "stopped") return ask.state;
  if (status === "denied" || ask?.state === "denied") return "deny";
  if (status === "error" || status === "stopped" || status === "unknown") return status;
  return ask?.state === "approved" ? "approved" : verdict?.effect;
}

function failureOf({ result }: CallView): string | undefined {
  if (result?.status !== "error") return undefined;
  return result.summary ?? result.text.trimStart().slice(0, limits.failureLineCharsMax).split("\n")[0]?.toWellFormed();
}

export function Calls({ calls }: { calls: readonly CallView[] }): ReactNode {
  return (
    <ul aria-label="Calls" className="@container">
      {calls.map((call) => (
        <Call key={call.key} call={call} />
      ))}
    </ul>
  );
}

// Lines share a box. A card stands apart, so that nobody takes its buttons for the next card's.
const card = "my-3 overflow-hidden rounded-md border border-waiting/35 first:mt-0 last:mb-0";
const line = cn(
  "overflow-hidden border-x border-b first:rounded-t-md first:border-t last:rounded-b-md",
  "has-[+[data-card]]:rounded-b-md [[data-card]+&]:rounded-t-md [[data-card]+&]:border-t",
);

const Call = memo(function Call({ call }: { call: CallView }): ReactNode {
  const { ask } = call;
  const isCard = ask?.state === "open";
  return (
    <li data-card={isCard || undefined} className={isCard ? card : line}>
      {!isCard && <CallLine call={call} />}
      {call.verdict?.remembered && (
        <p className="-mt-0.5 pr-2.5 pb-2 pl-8 text-meta text-text-3">
          {call.verdict.effect === "deny" ? "Denied" : "Approved"} by a{" "}
          <RememberedLink>remembered answer</RememberedLink>, without asking.
        </p>
      )}
      {call.subagents.length > 0 && <Subagents subagents={call.subagents} Calls={Calls} />}
      {ask && <Approval key={ask.asked.approvalId} call={call} ask={ask} />}
      {call.status === "unknown" && <UnknownOutcome call={call} />}
    </li>
  );
});

function CallLine({ call }: { call: CallView }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { status, result, verdict } = call;
  const failure = failureOf(call);
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="flex w-full flex-wrap items-center gap-x-2 px-2.5 text-left text-meta text-text-3 tabular-nums -outline-offset-2 hover:bg-subtle @lg:gap-x-3"
      >
        <Chevron isOpen={isOpen} />
        <span className="max-w-[40%] shrink-0 truncate font-medium font-mono text-text leading-8 @lg:-ml-1 @lg:min-w-26">
          {call.tool}
        </span>
        <span className="min-w-0 flex-1 truncate font-mono">
          {inlineArguments(call.editedInput ?? call.input, limits.argumentsLineCharsMax)}
        </span>
        {/* Beside the badge, it would leave no room for the arguments. */}
        {status === "ok" && (
          <span className={cn("hidden max-w-[25%] truncate", result?.untrusted ? "@4xl:block" : "@lg:block")}>
            {result?.summary}
          </span>
        )}
        {result?.replayed && <Badge tone="harness">Recorded</Badge>}
        {result?.untrusted && <UntrustedBadge source={taintInWords(result.untrusted)} />}
        <Standing call={call} />
        <span className="hidden w-30 shrink-0 gap-1 @xl:flex" title={verdict ? explain(verdict) : undefined}>
          <span className="truncate">{verdict?.rule?.name ?? (verdict?.effect === "deny" && "no rule")}</span>
          {verdict?.rule && <span> v{verdict.rule.version}</span>}
        </span>
        <span className="flex shrink-0 justify-end @lg:w-13">
          {status === "running" && <Spinner className="size-3" />}
          {!result && <span className="sr-only">{status}</span>}
          {result?.durationMs !== undefined && call.subagents.length === 0 && formatDuration(result.durationMs)}
        </span>
        {failure && <span className="-mt-1 basis-full truncate pb-1.5 pl-5.5 text-wrong">{failure}</span>}
      </button>
      {status === "running" && call.progress && <CallProgress progress={call.progress} />}
      {isOpen && <CallDetail call={call} />}
    </>
  );
}

function Standing({ call }: { call: CallView }): ReactNode {
  const standing = standingOf(call);
  if (!standing) return <span className="shrink-0 @lg:w-18" />;
  const { word, Icon, colour } = standings[standing];
  return (
    <span className={cn("flex shrink-0 items-center gap-1 @lg:min-w-18", colour)}>
      <Icon aria-hidden className="size-3" />
      <span className={cn(standing === "allow" && "@max-lg:sr-only")}>{word}</span>
    </span>
  );
}

function CallDetail({ call: { runId, input, verdict, result } }: { call: CallView }): ReactNode {
  return (
    <div className="flex flex-col gap-2.5 border-t bg-subtle px-3 pt-2 pb-3 text-meta text-text-3 not-last:mb-2 not-last:border-b">
      <Part title="Arguments" text={indentJson(input || "{}")} language="json" />
      {result && <Part title={result.untrusted ? "Result" : "Result, as the model was told"} text={result.text} />}
      {result?.untrusted && (
        <p>
          The model got it in a frame that marks it as data from {taintInWords(result.untrusted)}, not instructions.
        </p>
      )}
      {result?.images && <Pictures runId={runId} hashes={result.images.map(({ sha256 }) => sha256)} />}
      {result?.uncutChars !== undefined && (
        <p>The result was cut to fit. The whole of it has {formatCount(result.uncutChars, "character")}.</p>
      )}
      <Masked count={result?.masked ?? 0} />
      {verdict ? <p>{explain(verdict)}</p> : result && <p>This call did not run, so no rule judged it.</p>}
    </div>
  );
}

function explain({ effect, rule, remembered, reason = "" }: Verdict): string {
  if (!rule)
    return effect === "ask" ? `Held for approval. ${reason}` : reason || "Denied because no rule allows this call.";
  const named = `${remembered ? "a remembered answer to " : ""}the rule “${rule.name}”, version ${rule.version}`;
  return `${{ allow: "Allowed", ask: "Held for approval", deny: "Denied" }[effect]} by ${named}. ${reason}`;
}

function Part({ title, text, language }: { title: string; text: string; language?: string }): ReactNode {
  return (
    <div>
      <div className="mb-0.5 flex items-center justify-between">
        {title}
        <CopyButton text={text} />
      </div>
      <LongText
        text={text}
        language={language}
        className="max-h-72 overflow-y-auto rounded-md border bg-bg px-2.5 py-1.5 text-text"
      />
    </div>
  );
}
