import { originOf } from "@roundtrip/harness/inspect";
import { indentJson } from "@roundtrip/harness/views";
import { type QueryKey, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { UntrustedBadge } from "@/features/approvals/untrusted-badge";
import { Pictures } from "@/features/chat/conversation/pictures";
import { LongText } from "@/features/chat/long-text";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { CopyButton } from "@/ui/copy-button";
import { formatTokens } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { ErrorState, Skeleton } from "@/ui/states";
import { type Inputs, type Outputs, useTRPC, useTRPCClient } from "@/ui/trpc";
import { blockLooks, originNames } from "../words";

export type Sent = Outputs["requests"]["sent"];
export type Outline = Sent["blocks"][number];

export interface BlockRef {
  runId: string;
  n: number;
  index: number;
}

/** A request never changes once it is saved. */
export function useSentOptions(input: Inputs["requests"]["sent"]): {
  queryKey: QueryKey;
  queryFn(): Promise<Sent>;
  staleTime: number;
} {
  const client = useTRPCClient();
  const queryKey = useTRPC().requests.sent.queryKey(input);
  return { queryKey, queryFn: () => client.requests.sent.query(input), staleTime: Number.POSITIVE_INFINITY };
}

export function useBlock(at: BlockRef, enabled = true): UseQueryResult<{ text: string }, unknown> {
  return useQuery(useTRPC().requests.block.queryOptions(at, { enabled, staleTime: Number.POSITIVE_INFINITY }));
}

interface BlockProps {
  at: BlockRef;
  block: Outline;
  badge?: ReactNode;
  startsOpen?: boolean;
  /** The address names it. */
  isLinked?: boolean;
  /** Where else it leads. */
  link?: ReactNode;
  /** In the place of its text. */
  children?: ReactNode;
}

export function Block({
  at,
  block,
  badge,
  startsOpen = false,
  isLinked = false,
  link,
  children,
}: BlockProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen || isLinked);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!isLinked) return;
    setIsOpen(true);
    item.current?.scrollIntoView({ block: "nearest" });
  }, [isLinked]);

  const { kind, name, start, chars, isError } = block;
  const { label, fill } = blockLooks[kind];
  return (
    <li
      ref={item}
      aria-current={isLinked || undefined}
      className="border-b aria-[current]:shadow-[inset_2px_0_var(--color-accent)]"
    >
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="flex h-8 w-full items-center gap-2 px-4 text-left -outline-offset-2 hover:bg-subtle"
      >
        <ChevronRight aria-hidden className={cn("size-3 shrink-0 text-text-3", isOpen && "rotate-90")} />
        <span className={cn("size-2 shrink-0 rounded-xs", fill)} />
        <span className={cn("w-19 shrink-0 font-medium", isError && "text-wrong")}>{isError ? "Error" : label}</span>{" "}
        {block.isInvented && <Badge tone="waiting">Invented</Badge>}
        {block.untrustedFrom && <UntrustedBadge source={block.untrustedFrom} />}
        {badge}{" "}
        <span
          className={cn("min-w-0 flex-1 truncate text-text-3", /call|result|tools/.test(kind) && "font-mono text-meta")}
        >
          {kind === "tools" ? name : [name, !isOpen && start].filter(Boolean).join(" ")}
        </span>{" "}
        <span className="w-19 shrink-0 text-meta text-text-3 @max-md:hidden">
          {originNames[block.isInvented ? "person" : originOf[kind]]}
        </span>{" "}
        <span className="min-w-10 shrink-0 text-right text-meta text-text-2 tabular-nums">{formatTokens(chars)}</span>
      </button>
      {isOpen && (
        <div className="pr-4 pb-1 pl-9">
          {children ?? <BlockText at={at} block={block} />}
          {block.pictures && (
            <div className="mt-2">
              <Pictures runId={at.runId} hashes={block.pictures} />
            </div>
          )}
          <div className="flex items-center justify-between text-meta text-text-3">
            <span>{link}</span>
            <CopyButton
              icon="link"
              label="Copy a link to this block"
              text={window.location.origin + runPath(at.runId, { request: at.n, block: at.index })}
            />
          </div>
        </div>
      )}
    </li>
  );
}

function BlockText({ at, block }: Pick<BlockProps, "at" | "block">): ReactNode {
  const whole = useBlock(at, block.text === undefined);
  const text = block.text ?? whole.data?.text;
  if (text === undefined)
    return whole.isError ? <ErrorState error={whole.error} onRetry={whole.refetch} /> : <Skeleton className="h-9" />;
  const isJson = block.kind === "call" || block.kind === "tools";
  return <Framed text={block.kind === "call" ? indentJson(text) : text} language={isJson ? "json" : "text"} />;
}

export function Frame({ children }: { children: ReactNode }): ReactNode {
  return (
    <div
      ref={scrollsByKeyboard}
      className="max-h-80 overflow-y-auto rounded-md border bg-subtle px-2.5 py-1.5 -outline-offset-1"
    >
      {children}
    </div>
  );
}

export function Framed({ text, language }: { text: string; language?: string }): ReactNode {
  return (
    <Frame>{text ? <LongText text={text} language={language} /> : <p className="text-text-3 italic">No text</p>}</Frame>
  );
}
