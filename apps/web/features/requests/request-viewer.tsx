import { indentJson, type RequestView } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { IconButton } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { useTRPC } from "@/ui/trpc";
import { Bytes, BytesActions, Proof, useExactBytes } from "./exact-bytes";

export function RequestViewer({ request, onClose }: { request: RequestView; onClose(): void }): ReactNode {
  const { runId, request: n } = request.started;
  const [tab, setTab] = useState("formatted");
  const isReply = tab === "reply";
  const isOver = request.outcome !== null;
  const record = useQuery(useTRPC().requests.get.queryOptions({ runId, n }, { staleTime: 0 }));

  const part = isReply ? "reply" : "body";
  const bytes = useExactBytes({ runId, n }, part, isOver || !isReply);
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
          {text && <BytesActions of={{ runId, n }} part={part} text={text} />}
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
        {isReply
          ? "The reply, as it came from the provider."
          : text && record.data && <Proof {...record.data} isReconstructed={request.started.reconstructed} />}
      </footer>
    </Dialog>
  );
}
