import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ArrowDown, Download, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { LongText } from "@/features/chat/long-text";
import { useStickToBottom } from "@/features/chat/use-stick-to-bottom";
import { fetchText } from "@/features/files/transfer";
import { Button, IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { formatCount } from "@/ui/format";

type RequestRef = { runId: string; n: number };
type Part = "body" | "reply";

function urlOf({ runId, n }: RequestRef, part: Part): string {
  return `/api/v1/runs/${encodeURIComponent(runId)}/requests/${n}/${part}`;
}

/** Null where there are none. */
export function useExactBytes(ref: RequestRef, part: Part, enabled = true): UseQueryResult<string | null> {
  const url = urlOf(ref, part);
  return useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => fetchText(url, signal),
    enabled,
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });
}

export function BytesActions({ of, part, text }: { of: RequestRef; part: Part; text: string }): ReactNode {
  return (
    <>
      <CopyButton size="md" text={text} label="Copy the exact bytes" />
      <IconButton asChild label="Download the exact bytes">
        <a href={urlOf(of, part)} download={part === "reply" ? `reply-${of.n}.txt` : `request-${of.n}.json`}>
          <Download />
        </a>
      </IconButton>
    </>
  );
}

/** A request opens with its instructions and tools. What is new in it comes last. */
export function Bytes({ text, language }: { text: string; language: string }): ReactNode {
  const { scroller, isStuck, stick } = useStickToBottom(false);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus */}
      <div ref={scroller} tabIndex={0} className="absolute inset-0 overflow-y-auto -outline-offset-2">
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
export function Proof({
  sha256,
  bytes,
  isReconstructed,
}: {
  sha256: string;
  bytes: number;
  isReconstructed?: boolean;
}): ReactNode {
  if (isReconstructed) return "Reconstructed: these are not the bytes that were sent.";
  return (
    <>
      <span className="flex items-center gap-1.5 font-medium text-text-2">
        <ShieldCheck aria-hidden className="size-3.5" />
        SHA-256 verified
      </span>
      <span className="min-w-24 flex-1 select-all truncate font-mono max-sm:order-last max-sm:basis-full">
        {sha256}
      </span>
      <span className="tabular-nums">{formatCount(bytes, "byte")}, saved before sending</span>
    </>
  );
}
