import { curlOf } from "@roundtrip/harness/inspect";
import { indentJson } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { Terminal } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { toast } from "sonner";
import { Bytes, BytesActions, Proof, useExactBytes } from "@/features/requests/exact-bytes";
import { Button } from "@/ui/button";
import { copyText } from "@/ui/copy-button";
import { Checkbox } from "@/ui/form-parts";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import type { PaneProps } from "./request-pane";

export function Raw({ run, request: { n, reconstructed, format } }: PaneProps): ReactNode {
  const ref = { runId: run.trace.runId, n };
  const [isIndented, setIsIndented] = useState(true);
  const record = useQuery(useTRPC().requests.get.queryOptions(ref));
  const bytes = useExactBytes(ref, "body");
  const text = bytes.data;
  const shown = useMemo(() => (text && isIndented ? indentJson(text) : text), [text, isIndented]);

  async function copyCurl(body: string): Promise<void> {
    const advice =
      format === "openai"
        ? "Fill in YOUR_BASE_URL and YOUR_API_KEY."
        : "Put your own key in the place of YOUR_API_KEY.";
    if (await copyText(curlOf(body, format))) toast.success(`Copied. ${advice}`);
    else toast.error("The browser refused to copy. Download the request instead.");
  }

  if (bytes.isError) return <ErrorState error={bytes.error} onRetry={bytes.refetch} />;
  if (!text || !shown) return <ListSkeleton label="Loading the bytes" />;
  return (
    <>
      <div className="flex shrink-0 items-center gap-1 border-b py-1 pr-3 pl-4">
        <Checkbox label="Indent" checked={isIndented} onChange={setIsIndented} className="mr-auto" />
        {!reconstructed && (
          <Button variant="ghost" onClick={() => copyCurl(text)}>
            <Terminal />
            Copy as curl
          </Button>
        )}
        <BytesActions of={ref} part="body" text={text} />
      </div>
      <div className="relative min-h-24 flex-1 bg-subtle">
        <Bytes text={shown} language={isIndented ? "json" : "text"} />
      </div>
      <footer className="flex min-h-8 shrink-0 flex-wrap items-center gap-x-3 border-t px-4 py-1.5 text-meta text-text-3">
        {record.data && <Proof {...record.data} isReconstructed={reconstructed} />}
      </footer>
    </>
  );
}
