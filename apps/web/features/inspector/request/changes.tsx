import { Check, Unlink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { EmptyState, ErrorState, Skeleton } from "@/ui/states";
import { WordDiff } from "@/ui/word-diff";
import { limits } from "../limits";
import { RequestLink } from "../phrase";
import { blockLooks, boundaryCauses } from "../words";
import { Block, type BlockRef, Frame, Framed, type Sent, useBlock } from "./block";
import type { PaneProps } from "./request-pane";

type Since = NonNullable<Sent["since"]>;

const looks: Record<Since["blocks"][number]["kind"], { label: string; tone: Tone }> = {
  appended: { label: "Appended", tone: "neutral" },
  inserted: { label: "Inserted", tone: "harness" },
  rewritten: { label: "Rewritten", tone: "harness" },
  removed: { label: "Removed", tone: "wrong" },
};

export function Changes({ run, request, sent: { blocks, since } }: PaneProps & { sent: Sent }): ReactNode {
  const [shown, setShown] = useState<number>(limits.blocksShown);
  if (!since) return <EmptyState title="This is the thread's first request" description="All of it is new." />;
  const counts = Object.keys(looks).flatMap((kind) => {
    const count = since.blocks.filter((change) => change.kind === kind).length;
    return count > 0 ? `${formatCount(count, "block")} ${kind}` : [];
  });
  const Icon = since.cacheBreak ? Unlink : Check;
  return (
    <>
      <div className="flex flex-col gap-1 border-b px-4 py-2.5">
        <p>
          Since <RequestLink run={run} runId={since.runId} place={{ request: since.n }} />:{" "}
          {counts.join(", ") || "no block changed"}.
        </p>
        <p className="flex gap-1.5 text-text-2">
          <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0" />
          <span>
            {cacheWords(since, blocks)}
            {request.boundary && since.cacheBreak && ` The cause: ${boundaryCauses[request.boundary]}.`}
          </span>
        </p>
        {since.settings.map(({ name, before, after }) => (
          <p key={name} className="font-mono text-meta text-text-2 wrap-anywhere">
            {name}: {before ?? "none"} → {after ?? "none"}
          </p>
        ))}
      </div>
      <ol aria-label="Changed blocks">
        {since.blocks.slice(0, shown).map((change) => {
          const was = "before" in change ? { runId: since.runId, n: since.n, index: change.before } : undefined;
          const is = "after" in change ? { runId: run.trace.runId, n: request.n, index: change.after } : undefined;
          const [at, block] = is ? [is, blocks[is.index]] : [was, was && since.gone[was.index]];
          const { label, tone } = looks[change.kind];
          return (
            at &&
            block && (
              <Block
                key={`${was?.index} ${is?.index}`}
                {...{ at, block }}
                badge={<Badge tone={tone}>{label}</Badge>}
                startsOpen={since.blocks.length <= limits.blocksUnfoldedMax}
              >
                {was && is && <Rewrite was={was} is={is} />}
              </Block>
            )
          );
        })}
      </ol>
      {since.blocks.length > shown && (
        <Button variant="ghost" className="m-1" onClick={() => setShown(shown + limits.blocksPerStep)}>
          Show more of the {formatCount(since.blocks.length - shown, "other change")}
        </Button>
      )}
    </>
  );
}

function cacheWords({ cacheBreak }: Since, blocks: Sent["blocks"]): string {
  if (!cacheBreak) return "The cache prefix is intact: all of the earlier request comes first, unchanged.";
  if (cacheBreak.cause === "model") return "The cache prefix broke at the start, because the model changed.";
  const block = blocks[cacheBreak.at];
  const where = `block ${cacheBreak.at + 1} of ${blocks.length}${block ? ` (${blockLooks[block.kind].label.toLowerCase()})` : ""}`;
  const why = cacheBreak.cause === "thinking" ? ", because the thinking setting changed" : "";
  return `The cache prefix broke at ${where}${why}. From there on, nothing can be read from the cache.`;
}

export function Rewrite({ was, is }: { was: BlockRef; is: BlockRef }): ReactNode {
  const [before, after] = [useBlock(was), useBlock(is)];
  const failed = [before, after].find(({ isError }) => isError);
  if (failed) return <ErrorState error={failed.error} onRetry={failed.refetch} />;
  if (!before.data || !after.data) return <Skeleton className="h-9" />;
  if (before.data.text.length + after.data.text.length > limits.richTextCharsMax) {
    return (
      <div className="grid gap-1 text-meta text-text-3 [&_pre]:text-text">
        Before <Framed text={before.data.text} />
        After <Framed text={after.data.text} />
      </div>
    );
  }
  return (
    <Frame>
      <p className="whitespace-pre-wrap font-mono text-meta/5 wrap-anywhere">
        <WordDiff before={before.data.text} after={after.data.text} />
      </p>
    </Frame>
  );
}
