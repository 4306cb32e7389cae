import { splitAtFigures } from "@roundtrip/harness/inspect";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { messageOf } from "@/ui/errors";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { limits } from "../limits";
import { SightingList } from "../phrase";
import type { Inspection } from "../use-inspection";
import { Framed } from "./block";

interface AnswerProps {
  run: Inspection;
  n: number;
  text: string;
}

/** What the model wrote, as plain text in which each figure leads to where it came from. */
export function Answer({ run, n, text }: AnswerProps): ReactNode {
  const [chosen, setChosen] = useState<number | null>(null);
  if (text.length > limits.richTextCharsMax) return <Framed text={text} />;
  const parts = splitAtFigures(text);
  const figure = chosen !== null && parts[chosen];
  return (
    <div>
      <p className="whitespace-pre-wrap wrap-anywhere">
        {[...parts.entries()].map(([place, part]) =>
          place % 2 === 0 ? (
            part
          ) : (
            <button
              key={place}
              type="button"
              aria-pressed={place === chosen}
              onClick={() => setChosen(place === chosen ? null : place)}
              className="select-text rounded-xs underline decoration-control decoration-dotted underline-offset-3 hover:bg-selected aria-pressed:bg-accent aria-pressed:text-on-accent"
            >
              {part}
            </button>
          ),
        )}
      </p>
      {figure ? (
        <section
          ref={scrollsByKeyboard}
          aria-label="Source of the figure"
          className="sticky bottom-2 mt-2 max-h-48 overflow-y-auto rounded-md border bg-subtle px-2.5 py-2"
        >
          <Source run={run} n={n} text={figure} />
        </section>
      ) : (
        parts.length > 1 && <p className="mt-1 text-meta text-text-3">Select a figure to see where it came from.</p>
      )}
    </div>
  );
}

function Source({ run, n, text }: AnswerProps): ReactNode {
  const input = { runId: run.trace.runId, phrase: text.slice(0, limits.phraseCharsMax), request: n };
  const { data, error } = useQuery(useTRPC().runs.phrase.queryOptions(input));
  if (!data) return error ? <p role="alert">{messageOf(error)}</p> : <Skeleton className="my-0.5 w-3/5" />;
  const sources = data.items.filter(({ origin }) => origin !== "model");
  return (
    <>
      <p role="status" className="font-medium">
        {sources.length > 0 && `${text} was in the context of request ${n}:`}
        {data.total > 0 && sources.length === 0 && `${text} was only in what the model itself had written:`}
        {data.total === 0 &&
          `${text} is nowhere in the context of request ${n}. The model worked it out, or made it up.`}
      </p>
      <SightingList run={run} items={(sources.length > 0 ? sources : data.items).toReversed()} />
    </>
  );
}
