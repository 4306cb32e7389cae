import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, CircleStop, Columns2, Download, MessageSquare } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { SaveTestButton } from "@/features/agent-tests/save-test";
import { DemoBadge } from "@/features/agents/demo-badge";
import { lookOf } from "@/features/chat/run-status";
import { useRunAction } from "@/features/chat/use-run-action";
import { Thumbs } from "@/features/runs/thumbs";
import { titleOf } from "@/features/threads/title";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { download } from "@/ui/download";
import { formatDateTime } from "@/ui/format";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuTrigger } from "@/ui/menu";
import { PageTitle } from "@/ui/page-title";
import { comparePath, runPath, threadExportUrl, threadPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";
import type { Inspection } from "./use-inspection";

export function Header({ run }: { run: Inspection }): ReactNode {
  const { trace, thread, person, mayStop, isLive } = run;
  const { runId, setup, startedAt } = trace;
  const look = lookOf(trace);
  const stop = useRunAction("stop");
  const agent = setup
    ? `${setup.agent.name}${setup.agent.version > 0 ? ` v${setup.agent.version}` : ""}`
    : thread.agent;
  const facts = [person, agent, startedAt > 0 && formatDateTime(startedAt)].filter(Boolean).join(" · ");
  const exportAs = (format: string) => () => download(threadExportUrl(thread.id, format));
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2.5 xl:flex-nowrap">
      <PageTitle>{`Inspector: ${titleOf(thread)}`}</PageTitle>
      <div className="flex min-w-0 max-w-full items-center gap-2 whitespace-nowrap">
        <Link prefetch={false} href="/runs" className="rounded-sm text-text-3 hover:text-text">
          Runs
        </Link>
        <span aria-hidden className="text-text-3">
          /
        </span>
        <h1 className="max-w-96 truncate font-semibold text-heading">{titleOf(thread)}</h1>
        <Badge role="status" tone={look.tone}>
          {look.icon}
          {look.word}
        </Badge>
        <Neighbours runId={runId} runIds={thread.runIds} />
      </div>
      <p title={facts} className="min-w-0 text-text-3 wrap-anywhere xl:min-w-40 xl:flex-1 xl:truncate">
        {facts}
      </p>
      {setup?.model.provider === "demo" && <DemoBadge />}
      <div className="flex flex-wrap items-center gap-2 sm:ml-auto xl:shrink-0">
        {!isLive && <Thumbs threadId={thread.id} runId={runId} />}
        {isLive && mayStop && (
          <Button loading={stop.isPending} onClick={() => stop.mutate(runId)}>
            <CircleStop />
            Stop
          </Button>
        )}
        {!isLive && !thread.imported && <SaveTestButton trace={trace} agent={thread.agent} />}
        <CompareButton runId={runId} hasSiblings={thread.runIds.length > 1} />
        <Button asChild>
          <Link prefetch={false} href={threadPath(thread.id)}>
            <MessageSquare />
            <span className="max-sm:sr-only">Open thread</span>
          </Link>
        </Button>
        <Menu>
          <MenuTrigger>
            <Button>
              <Download />
              Export
            </Button>
          </MenuTrigger>
          <MenuContent>
            <MenuLabel>The whole thread</MenuLabel>
            <MenuItem onSelect={exportAs("jsonl")}>JSON Lines, with every request</MenuItem>
            <MenuItem onSelect={exportAs("markdown")}>Markdown, to read</MenuItem>
          </MenuContent>
        </Menu>
      </div>
    </header>
  );
}

function Neighbours({ runId, runIds }: { runId: string; runIds: string[] }): ReactNode {
  const index = runIds.indexOf(runId);
  const stepTo = (id: string | undefined, label: string, icon: ReactNode): ReactNode =>
    id && (
      <IconButton asChild size="sm" label={label}>
        <Link prefetch={false} href={runPath(id)}>
          {icon}
        </Link>
      </IconButton>
    );
  if (runIds.length < 2) return null;
  return (
    <nav
      aria-label="Runs of this thread"
      className="flex shrink-0 items-center gap-0.5 text-meta text-text-3 tabular-nums"
    >
      {stepTo(runIds[index - 1], "Previous run", <ChevronLeft />)}
      Run {index + 1} of {runIds.length}
      {stepTo(runIds[index + 1], "Next run", <ChevronRight />)}
    </nav>
  );
}

function CompareButton({ runId, hasSiblings }: { runId: string; hasSiblings: boolean }): ReactNode {
  const { data: twin } = useQuery({
    ...useTRPC().runs.twin.queryOptions({ runId }),
    refetchInterval: ({ state }) => hasSiblings && !state.data && state.dataUpdateCount < 10 && limits.twinPollMs,
  });
  return (
    <Button asChild>
      <Link prefetch={false} href={twin ? comparePath(runId, twin.id) : `/runs?pick=${runId}`}>
        <Columns2 />
        <span>Compare{twin && <span className="max-sm:sr-only"> with the {twin.requestCount}-request run</span>}</span>
      </Link>
    </Button>
  );
}
