import { durationOf, type TracedRequest } from "@roundtrip/harness/inspect";
import { useQuery } from "@tanstack/react-query";
import { Cpu } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { ForkButton } from "@/features/forks/fork-dialog";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { formatCount, formatDuration } from "@/ui/format";
import { setSearchParams } from "@/ui/search-params";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import type { Inspection } from "../use-inspection";
import type { View } from "../view";
import { costOf } from "../words";
import { useSentOptions } from "./block";
import { Changes } from "./changes";
import { Comments, useComments } from "./comments";
import { Raw } from "./raw";
import { Readable } from "./readable";
import { Reply } from "./reply";

export interface PaneProps {
  run: Inspection;
  request: TracedRequest;
  view: View;
}

export function RequestPane(props: PaneProps): ReactNode {
  const { run, request, view } = props;
  const { n, endedAt, usage, price, reconstructed } = request;
  const { runId } = run.trace;
  const { tab } = view;
  const needsBlocks = tab === "readable" || tab === "changes";
  const sent = useQuery({ ...useSentOptions({ runId, n }), enabled: needsBlocks });
  const commentCount = useComments(runId).data?.items.filter((comment) => comment.request === n).length;
  const size = run.totals.sizes[n - 1];
  const figures = [
    request.model,
    size && `${size.reported ? "" : "~"}${formatCount(size.tokens, "token")}`,
    usage && costOf({ ...request, unpriced: !price }),
    endedAt !== null && formatDuration(durationOf(request)),
  ];

  // Where the panes are stacked, a choice above would otherwise change nothing in view.
  const pane = useRef<HTMLElement>(null);
  const choice = view.request && `${view.request} ${view.call}`;
  useEffect(() => {
    if (choice && !document.activeElement?.matches("[role=listbox]:focus-visible"))
      pane.current?.scrollIntoView({ block: "nearest" });
  }, [choice]);

  return (
    <section
      ref={pane}
      aria-label={`Request ${n}`}
      className="flex min-h-0 flex-1 flex-col max-lg:h-[80dvh] max-lg:flex-none"
    >
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 px-4 pt-2">
        <Cpu aria-hidden className="size-3.5 text-model" />
        <h2 className="font-semibold text-heading">Request {n}</h2>
        <p className="min-w-40 flex-1 text-balance text-meta text-text-3 tabular-nums wrap-anywhere">
          {figures.filter(Boolean).join(" · ")}
        </p>
        {reconstructed && <Badge tone="waiting">Reconstructed</Badge>}
        {request.purpose && <Badge tone="harness">Asks for a summary</Badge>}
        <div className="ml-auto flex gap-1.5">
          {run.isLive && view.request !== null && (
            <Button size="sm" onClick={() => setSearchParams({ request: null, block: null, call: null })}>
              Follow the latest
            </Button>
          )}
          {!run.thread.imported && !request.purpose && <ForkButton runId={runId} request={n} />}
        </div>
      </div>
      <Tabs value={tab} onValueChange={(tab) => setSearchParams({ tab })} className="flex-1">
        <TabsList aria-label="Views of the request" className="h-8 @max-md:gap-4">
          <TabsTrigger value="readable">Readable</TabsTrigger>
          <TabsTrigger value="changes">Changes</TabsTrigger>
          <TabsTrigger value="raw">Raw</TabsTrigger>
          <TabsTrigger value="reply">Reply</TabsTrigger>
          <TabsTrigger value="comments" className="ml-auto">
            Comments {commentCount ? <Badge>{commentCount}</Badge> : null}
          </TabsTrigger>
        </TabsList>
        <TabsContent key={`${n} ${tab}`} value={tab} className="relative flex flex-col overflow-y-auto">
          {needsBlocks && sent.isPending && <ListSkeleton label="Loading the request" />}
          {needsBlocks && sent.isError && <ErrorState error={sent.error} onRetry={sent.refetch} />}
          {tab === "readable" && sent.data && <Readable {...props} sent={sent.data} />}
          {tab === "changes" && sent.data && <Changes {...props} sent={sent.data} />}
          {tab === "raw" && <Raw {...props} />}
          {tab === "reply" && <Reply {...props} />}
          {tab === "comments" && <Comments runId={runId} n={n} />}
        </TabsContent>
      </Tabs>
    </section>
  );
}
