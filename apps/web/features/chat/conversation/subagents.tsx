import type { Subagent } from "@roundtrip/harness/journal";
import { type CallView, isUnfinished } from "@roundtrip/harness/views";
import { useQueries } from "@tanstack/react-query";
import { MessageSquare, ScanSearch } from "lucide-react";
import Link from "next/link";
import { type ComponentType, type ReactNode, useState } from "react";
import { IconButton } from "@/ui/button";
import { statusOf } from "@/ui/errors";
import { formatCount, formatMicroUsd } from "@/ui/format";
import { runPath, threadPath } from "@/ui/paths";
import { Skeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { Chevron } from "../chevron";
import { limits } from "../limits";
import { RunStatusLabel } from "../run-status";
import { useThreadView } from "../use-thread-view";
import { Reply } from "./reply";

interface SubagentsProps {
  subagents: readonly Subagent[];
  /** Passed in, because calls hold subagents and subagents hold calls. */
  Calls: ComponentType<{ calls: readonly CallView[] }>;
}

/** Only one is unfolded and streamed at a time: browsers allow few connections to a host. The others are polled. */
export function Subagents({ subagents, Calls }: SubagentsProps): ReactNode {
  const trpc = useTRPC();
  const runs = useQueries({
    queries: subagents.map(({ runId }) =>
      trpc.runs.get.queryOptions(
        { runId },
        {
          refetchInterval: ({ state }) =>
            (state.data ? isUnfinished(state.data) : statusOf(state.error) !== 404) && limits.subagentPollMs,
        },
      ),
    ),
  });
  const [chosen, setChosen] = useState<string | null>();
  const asking = runs.find(({ data }) => data?.reason === "approval")?.data?.id;
  const open = chosen === undefined ? asking : chosen;

  return (
    <ol aria-label="Subagents" className="@container border-t">
      {subagents.map(({ title, threadId, runId }, index) => {
        const run = runs[index]?.data;
        const isOpen = open === runId;
        return (
          <li key={runId} aria-label={title} className="not-last:border-b">
            <div className="flex items-center pr-1.5 hover:bg-subtle">
              <button
                type="button"
                aria-expanded={isOpen}
                disabled={!run}
                onClick={() => setChosen(isOpen ? null : runId)}
                className="flex h-8 min-w-0 flex-1 items-center gap-2 pr-2 pl-7.5 text-left text-meta text-text-3 tabular-nums -outline-offset-2"
              >
                <Chevron isOpen={isOpen} />
                <span className="mr-auto truncate font-medium text-text">{title}</span>
                {run ? <Figures run={run} /> : statusOf(runs[index]?.error) === 404 && "Deleted, or not open to you"}
              </button>
              {run && (
                <>
                  <IconButton asChild size="sm" label="Inspect this subagent">
                    <Link prefetch={false} href={runPath(runId)}>
                      <ScanSearch />
                    </Link>
                  </IconButton>
                  <IconButton asChild size="sm" label="Open its thread" className="@max-md:hidden">
                    <Link prefetch={false} href={threadPath(threadId)}>
                      <MessageSquare />
                    </Link>
                  </IconButton>
                </>
              )}
            </div>
            {isOpen && <Steps threadId={threadId} message={run?.message} Calls={Calls} />}
          </li>
        );
      })}
    </ol>
  );
}

function Figures({ run: { status, reason, requestCount, costMicroUsd } }: { run: Outputs["runs"]["get"] }): ReactNode {
  return (
    <>
      <span className="shrink-0 @max-lg:hidden">
        {formatCount(requestCount, "request")} · {formatMicroUsd(costMicroUsd)}
      </span>
      <span className="shrink-0">
        <RunStatusLabel status={status} reason={reason} />
      </span>
    </>
  );
}

function Steps({
  threadId,
  message,
  Calls,
}: { threadId: string; message?: string | null } & Pick<SubagentsProps, "Calls">): ReactNode {
  const { view } = useThreadView(threadId);
  return (
    <div className="mr-2.5 mb-3 ml-9 flex flex-col gap-2.5 border-l pl-3 @max-md:ml-2.5">
      {!view && <Skeleton />}
      {view?.items.map((item) => {
        if (item.kind === "reply") return <Reply key={item.key} reply={item} />;
        if (item.kind === "calls") return <Calls key={item.key} calls={item.calls} />;
        return (
          item.kind === "message" && (
            <p key={item.key} dir="auto" className="line-clamp-6 whitespace-pre-wrap text-text-2 wrap-anywhere">
              {item.text}
            </p>
          )
        );
      })}
      {message && <p className="text-meta text-waiting wrap-anywhere">{message}</p>}
    </div>
  );
}
