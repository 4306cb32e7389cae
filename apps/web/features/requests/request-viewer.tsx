import { indentJson, type RequestView } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, Download, ShieldCheck, X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { LongText } from "@/features/chat/long-text";
import { useStickToBottom } from "@/features/chat/use-stick-to-bottom";
import { fetchText } from "@/features/files/transfer";
import { Button, IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { Dialog } from "@/ui/dialog";
import { formatCount } from "@/ui/format";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { useTRPC } from "@/ui/trpc";

export function RequestViewer({ request, onClose }: { request: RequestView; onClose(): void }): ReactNode {
  const { runId, request: n } = request.started;
  const [tab, setTab] = useState("formatted");
  const isReply = tab === "reply";
  const isOver = request.outcome !== null;
  const record = useQuery(useTRPC().requests.get.queryOptions({ runId, n }, { staleTime: 0 }));

  const url = `/api/v1/runs/${encodeURIComponent(runId)}/requests/${n}/${isReply ? "reply" : "body"}`;
  const bytes = useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => fetchText(url, signal),
    enabled: isOver || !isReply,
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });
  const text = bytes.data;
  const shown = useMemo(() => (text && tab === "formatted" ? indentJson(text) : text), [text, tab]);

  return (
    <Dialog
      open
      bare
      onOpenChange={onClose}
      title={`Request ${n}`}
      className="top-[5dvh] h-[90dvh] max-h-none max-w-4xl"
    >
      <Tabs value={tab} onValueChange={setTab} className="flex-1">
        <div className="flex items-center gap-1 border-b pr-3">
          <p className="pr-2 pl-4 font-semibold text-heading max-sm:hidden">Request {n}</p>
          <TabsList className="mr-auto border-b-0">
            <TabsTrigger value="formatted">Formatted</TabsTrigger>
            <TabsTrigger value="raw">Raw</TabsTrigger>
            <TabsTrigger value="reply">Reply</TabsTrigger>
          </TabsList>
          {text && <CopyButton size="md" text={text} label="Copy the exact bytes" />}
          {text && (
            <IconButton asChild label="Download the exact bytes">
              <a href={url} download={isReply ? `reply-${n}.txt` : `request-${n}.json`}>
                <Download />
              </a>
            </IconButton>
          )}
          <IconButton label="Close" onClick={onClose}>
            <X />
          </IconButton>
        </div>
        <TabsContent key={tab} value={tab} className="relative bg-subtle">
          {shown && <Bytes text={shown} language={tab === "formatted" ? "json" : "text"} />}
          {bytes.isLoading && <ListSkeleton label="Loading the bytes" />}
          {bytes.isError && <ErrorState error={bytes.error} onRetry={bytes.refetch} />}
          {isReply && !isOver && (
            <EmptyState title="The reply is still arriving" description="It shows here once it ends." />
          )}
          {bytes.isSuccess && !text && <EmptyState title={isReply ? "No reply arrived" : "This request was deleted"} />}
        </TabsContent>
      </Tabs>
      <footer className="flex min-h-10 flex-wrap items-center gap-x-3 border-t px-4 py-2 text-meta text-text-3">
        {isReply ? "The reply, as it came from the provider." : text && record.data && <Proof {...record.data} />}
      </footer>
    </Dialog>
  );
}

/** A request opens with its instructions and tools. What is new in it comes last. */
function Bytes({ text, language }: { text: string; language: string }): ReactNode {
  const { scroller, isStuck, stick } = useStickToBottom(false);
  return (
    <>
      <div ref={scroller} className="absolute inset-0 overflow-y-auto">
        <LongText text={text} language={language} className="px-4 py-3" />
      </div>
      {!isStuck && (
        <Button onClick={stick} className="absolute right-5 bottom-3 rounded-full shadow-md">
          <ArrowDown />
          Jump to the end
        </Button>
      )}
    </>
  );
}

/** The server checks the hash on every read, so a body that arrived has passed. */
function Proof({ sha256, bytes }: { sha256: string; bytes: number }): ReactNode {
  return (
    <>
      <span className="flex items-center gap-1.5 font-medium text-text-2">
        <ShieldCheck aria-hidden className="size-3.5" />
        SHA-256 verified
      </span>
      <span className="min-w-0 flex-1 select-all truncate font-mono max-sm:order-last max-sm:basis-full">{sha256}</span>
      <span className="tabular-nums">{formatCount(bytes, "byte")}, saved before sending</span>
    </>
  );
}
