import type { EventOf, ReplyBlock } from "@roundtrip/harness/journal";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { BytesActions, useExactBytes } from "@/features/requests/exact-bytes";
import { formatDuration, formatTokens } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { Spinner } from "@/ui/spinner";
import { ErrorState, ListSkeleton, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { Answer } from "./answer";
import { Framed } from "./block";
import { CallCard } from "./call-card";
import type { PaneProps } from "./request-pane";

type Outcome = EventOf<"request.replied" | "request.failed">;

export function Reply(props: PaneProps): ReactNode {
  if (props.request.endedAt !== null) return <EndedReply {...props} />;
  return (
    <div className="flex flex-col gap-2 px-4 py-3">
      <p role="status" className="flex items-center gap-2 text-meta text-text-3">
        <Spinner className="size-3" />
        The reply is arriving
      </p>
      <p className="whitespace-pre-wrap wrap-anywhere">{props.run.trace.streamed}</p>
    </div>
  );
}

function EndedReply({ run, request, view }: PaneProps): ReactNode {
  const { runId, calls } = run.trace;
  const { n } = request;
  const step = useQuery(useTRPC().requests.step.queryOptions({ runId, n }, { staleTime: 0 }));
  const own = calls.filter((call) => call.request === n);
  // The stream tells how far each call is, and the texts are read again when that changes.
  const progress = own.map(({ status }) => status).join();
  const read = useRef(progress);
  const { refetch } = step;
  useEffect(() => {
    // Twice, since a first read that is still under way would stand in for the one asked for here.
    if (read.current !== progress) void refetch().then(() => refetch({ cancelRefetch: false }));
    read.current = progress;
  }, [progress, refetch]);

  const outcome = step.data?.find((event) => event.type === "request.replied" || event.type === "request.failed");
  if (step.isError) return <ErrorState error={step.error} onRetry={step.refetch} />;
  if (!step.data || !outcome) return <ListSkeleton label="Loading the reply" />;
  const blocks: ReplyBlock[] = "blocks" in outcome ? outcome.blocks : [{ type: "text", text: outcome.partialText }];
  return (
    <div className="flex flex-col gap-3 px-4 py-3">
      <Facts outcome={outcome} model={request.model} />
      {"failure" in outcome && (
        <Notice tone={outcome.failure.kind === "stopped" ? "neutral" : "wrong"}>{outcome.failure.message}</Notice>
      )}
      {[...blocks.entries()].map(([place, block]) => {
        if (block.type === "text") return block.text && <Answer key={place} run={run} n={n} text={block.text} />;
        if (block.type === "reasoning")
          return <Fold key={place} title="Thinking" content={() => <Framed text={block.text} />} />;
        const call = block.type === "call" && own.find(({ id }) => id === block.id);
        return (
          call && (
            <CallCard
              key={place}
              {...{ run, call }}
              input={block.input}
              events={step.data}
              isLinked={call.id === view.call}
            />
          )
        );
      })}
      {!request.reconstructed && <Fold title="As received" content={() => <Received runId={runId} n={n} />} />}
    </div>
  );
}

function Facts({ outcome, model }: { outcome: Outcome; model: string }): ReactNode {
  const { httpStatus, providerRequestId, firstByteMs, usage } = outcome;
  const facts = {
    Status: httpStatus,
    "Stop reason": "stopReason" in outcome && outcome.stopReason,
    "Tokens received": usage && formatTokens(usage.output),
    "First byte": firstByteMs !== undefined && formatDuration(firstByteMs),
    Model: model,
    "Request id": providerRequestId,
  };
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-0.5 text-meta">
      {Object.entries(facts).map(
        ([term, value]) =>
          value && (
            <div key={term} className="flex min-w-0 gap-1.5">
              <dt className="shrink-0 text-text-3">{term}</dt>
              <dd className="font-mono text-text-2 wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Its content is made, and so fetched, only once it is opened. */
function Fold({ title, content }: { title: string; content(): ReactNode }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary className="mb-1 w-fit rounded-sm text-meta text-text-2">{title}</summary>
      {isOpen && content()}
    </details>
  );
}

function Received(ref: { runId: string; n: number }): ReactNode {
  const bytes = useExactBytes(ref, "reply");
  if (bytes.isError) return <ErrorState error={bytes.error} onRetry={bytes.refetch} />;
  if (bytes.isPending) return <Skeleton className="h-9" />;
  if (!bytes.data) return <p className="text-text-3">No reply arrived.</p>;
  return (
    <>
      <Framed text={bytes.data} />
      <div className="mt-1 flex justify-end">
        <BytesActions of={ref} part="reply" text={bytes.data} />
      </div>
    </>
  );
}
