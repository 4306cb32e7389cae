import type { TracedCall, TracedRequest } from "@roundtrip/harness/inspect";
import type { RequestSize } from "@roundtrip/harness/views";
import { CornerDownRight, Cpu, Eye, EyeOff, MessageSquare, RotateCw, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EffectLabel } from "@/features/permissions/effect-label";
import { cn } from "@/ui/cn";
import { formatDuration, formatTokens } from "@/ui/format";
import { Spinner } from "@/ui/spinner";
import { costOf, percentOf } from "./words";

export interface Row {
  request: TracedRequest;
  call?: TracedCall;
}

/** In the run's working time. Null for a call that has not run. */
type Time = { from: number; ms: number; spanMs: number } | null;

export const columns = cn(
  "grid grid-cols-[minmax(0,1fr)_3.5rem_4.5rem] items-center gap-x-3 px-4",
  "@xl:grid-cols-[minmax(0,5fr)_7.5rem_3.5rem_3.5rem_minmax(0,2fr)]",
  "@3xl:grid-cols-[minmax(0,5fr)_7.5rem_3.5rem_2.5rem_3.5rem_3.5rem_minmax(0,2.2fr)]",
);

interface RequestCellsProps {
  request: TracedRequest;
  size: RequestSize | undefined;
  time: Time;
  isAnswer: boolean;
  /** Which repeat of a call it is, or 0. */
  repeat: number;
  held: boolean | undefined;
  hasComments: boolean;
  /** It went to another model than the request before it. */
  isMoved: boolean;
}

export function RequestCells({
  request,
  size,
  time,
  isAnswer,
  repeat,
  held,
  hasComments,
  isMoved,
}: RequestCellsProps): ReactNode {
  const { n, usage, endedAt, price } = request;
  const trouble = troubleOf(request);
  return (
    <>
      <span className="flex min-w-0 items-center gap-2 overflow-hidden whitespace-nowrap [&_svg]:size-3 [&_svg]:shrink-0">
        {endedAt === null ? <Spinner /> : <Cpu aria-hidden className="text-model" />}
        <span className="font-medium">Request {n}</span> {held === true && <Eye aria-label="Held the phrase" />}
        {held === false && <EyeOff aria-label="Did not hold the phrase" className="text-control" />}
        {hasComments && <MessageSquare aria-label="Has comments" className="text-text-3" />}
        {repeat > 0 && (
          <span className="flex items-center gap-1 text-meta text-wrong">
            <RotateCw aria-hidden />
            Repeat {repeat}
          </span>
        )}
        {request.purpose && <span className="text-meta text-harness">Summary</span>}
        {!request.purpose && request.boundary === "compacted" && (
          <span className="text-meta text-harness">Compacted</span>
        )}
        {trouble && <span className="text-meta text-wrong">{trouble}</span>}
        {(isAnswer || endedAt === null) && (
          <span className="text-meta text-text-3">{isAnswer ? "Answer" : "Streaming"}</span>
        )}
        {isMoved && <span className="truncate text-meta text-model">{request.model}</span>}
      </span>
      <span className="@max-xl:hidden" />
      <span className="text-right text-text-2 @max-xl:hidden">
        {size && `${size.reported ? "" : "~"}${formatTokens(size.tokens)}`}
      </span>
      <span className="text-right text-text-3 @max-3xl:hidden">
        {usage && percentOf(usage.cacheRead, size?.tokens ?? 0)}
      </span>
      <span className="whitespace-nowrap text-right text-text-2 @max-3xl:hidden">
        {usage && costOf({ ...request, unpriced: !price })}
      </span>
      <Timing time={time} fill={request.failure ? "bg-wrong" : "bg-chart-replies"} />
    </>
  );
}

export function troubleOf({ failure, reply, uncutTokens }: TracedRequest): string | null {
  if (failure?.kind === "stopped") return "Stopped";
  if (failure) return failure.retryInMs === null ? "Failed" : "Failed, sent again";
  if (uncutTokens) return "Prompt cut";
  return reply?.stop === "cut" ? "Cut off" : null;
}

export function CallCells({ call, time }: { call: TracedCall; time: Time }): ReactNode {
  const isWrong = call.status === "error" || call.status === "unknown";
  return (
    <>
      <span className="flex min-w-0 items-center gap-1.5 pl-4 font-mono text-meta">
        <CornerDownRight aria-hidden className={cn("size-3 shrink-0", isWrong ? "text-wrong" : "text-environment")} />
        <span title={`${call.tool} ${call.line}`} className="truncate text-text-3">
          <span className="text-text">{call.tool}</span> {Object.keys(call.values).length > 0 && shortArguments(call)}
        </span>
        {call.result?.untrustedFrom && (
          <span title={`Untrusted, from ${call.result.untrustedFrom}`} className="shrink-0 text-waiting">
            <ShieldAlert aria-label="Untrusted" className="size-3" />
          </span>
        )}
      </span>
      <span className="flex min-w-0 items-center gap-1 text-meta @xl:col-span-2 @3xl:col-span-4 @max-xl:hidden">
        {call.verdict && <EffectLabel effect={call.verdict.effect} className="gap-1 font-normal [&_svg]:size-3" />}
        <span className={cn("truncate", isWrong ? "text-wrong" : "text-text-3")}>
          {call.verdict && outcomeOf(call) && "· "}
          {outcomeOf(call)}
        </span>
      </span>
      <Timing time={time} fill={isWrong ? "bg-wrong" : "bg-chart-results"} />
    </>
  );
}

/** The values alone, since a row is narrow and they are what differs between calls. */
function shortArguments({ line, values }: TracedCall): string {
  const listed = Object.values(values);
  return listed.every((value) => line.includes(value)) ? listed.join(" ") : line;
}

export function outcomeOf({ status, result, isAction, subagents }: TracedCall): string {
  if (status === "running" && subagents) return "waits for subagents";
  if (result?.replayed) return "recorded result";
  if (status === "asking") return "waits for a person";
  if (status === "unknown") return "outcome unknown";
  if (status !== "ok" || !result) return status === "pending" ? "" : status;
  if (result.uncutChars !== undefined) return "cut";
  return result.isEmpty && !isAction ? "empty" : (result.summary ?? "ok");
}

function Timing({ time, fill }: { time: Time; fill: string }): ReactNode {
  if (!time) return null;
  const { from, ms, spanMs } = time;
  const left = `min(${(from / spanMs) * 100}%, 100% - 2px)`;
  return (
    <>
      <span className="flex justify-end whitespace-nowrap text-text-2">{formatDuration(ms)}</span>
      <span aria-hidden className="relative h-full overflow-hidden border-x">
        <span
          className={cn("absolute inset-y-0 my-auto h-2 min-w-0.5 rounded-xs", fill)}
          style={{ left, width: `${(ms / spanMs) * 100}%` }}
        />
      </span>
    </>
  );
}
