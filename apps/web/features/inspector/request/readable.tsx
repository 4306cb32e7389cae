import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { limits } from "../limits";
import { select } from "../view";
import { Block, type Sent, useSentOptions } from "./block";
import type { PaneProps } from "./request-pane";

export function Readable({ run, request, view, sent: { blocks, since } }: PaneProps & { sent: Sent }): ReactNode {
  const { n, reconstructed } = request;
  const [shownFrom, setShownFrom] = useState(blocks.length - limits.blocksShown);
  const isExtended = shownFrom < blocks.length - limits.blocksShown;
  const withStarts = useQuery({
    ...useSentOptions({ runId: run.trace.runId, n, all: true }),
    enabled: isExtended,
  }).data;
  const fresh = new Map(since?.blocks.flatMap((change) => ("after" in change ? [[change.after, change.kind]] : [])));
  const unfoldsNew = fresh.size <= limits.blocksUnfoldedMax;
  // The set-up and the first message stay in view, however much follows them.
  const opening = blocks.findIndex(({ kind }) => kind === "message") + 1;
  const isShown = (index: number): boolean => index < opening || index >= shownFrom || index === view.block;

  function linkOf(index: number): ReactNode {
    const { callId, kind } = blocks[index] ?? {};
    const other = callId ? blocks.findIndex((block) => block.callId === callId && block.kind !== kind) : -1;
    return (
      other >= 0 && (
        <button
          type="button"
          className="rounded-xs underline decoration-control underline-offset-3 hover:text-text"
          onClick={() => select({ request: n, block: other })}
        >
          {kind === "call" ? "Go to its result" : `Answers the call to ${blocks[other]?.name}`}
        </button>
      )
    );
  }

  return (
    <>
      <p className="flex shrink-0 items-center gap-1.5 border-b px-4 py-1.5 text-meta text-text-3">
        {!reconstructed && <ShieldCheck aria-hidden className="size-3.5 shrink-0" />}
        {reconstructed ? "Rebuilt, so not the bytes that were sent" : "Read from the saved bytes, hash verified"}
        <span className="ml-auto">Characters</span>
      </p>
      <ol aria-label="Blocks">
        {(withStarts?.blocks ?? blocks).map((block, index) => {
          const change = fresh.get(index);
          const at = { runId: run.trace.runId, n, index };
          if (isShown(index)) {
            return (
              <Block
                key={at.index}
                {...{ at, block }}
                badge={change && <Badge>{change === "rewritten" ? "Changed" : "New"}</Badge>}
                startsOpen={change !== undefined && change !== "rewritten" && unfoldsNew}
                isLinked={index === view.block}
                link={linkOf(index)}
              />
            );
          }
          return (
            index === shownFrom - 1 - Number(view.block === shownFrom - 1) && (
              <li key="earlier" className="border-b p-1">
                <Button
                  variant="ghost"
                  className="w-full"
                  onClick={() => setShownFrom(shownFrom - limits.blocksPerStep)}
                >
                  Show more of the {formatCount(shownFrom - opening, "earlier block")}
                </Button>
              </li>
            )
          );
        })}
      </ol>
    </>
  );
}
