import type { UseQueryResult } from "@tanstack/react-query";
import { TextSearch } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { ParamInput } from "@/ui/param-input";
import { type RunPlace, runPath } from "@/ui/paths";
import { Skeleton } from "@/ui/states";
import type { Outputs } from "@/ui/trpc";
import { limits } from "./limits";
import type { Inspection } from "./use-inspection";
import { select } from "./view";
import { blockLooks, boundaryCauses, requestsInWords } from "./words";

type Found = Outputs["runs"]["phrase"];
export type Sighting = Found["items"][number];

export function PhraseBox({ phrase }: { phrase: string }): ReactNode {
  return (
    <search className="relative w-full @md:w-80">
      <TextSearch
        aria-hidden
        className="pointer-events-none absolute inset-y-0 left-2.5 my-auto size-3.5 text-text-3"
      />
      <ParamInput
        name="phrase"
        value={phrase}
        type="search"
        aria-label="Did the model see this?"
        placeholder="Did the model see this? Enter a phrase"
        maxLength={limits.phraseCharsMax}
        className="h-7 pl-8"
      />
    </search>
  );
}

export function Sightings({
  run,
  sightings,
}: {
  run: Inspection;
  sightings: UseQueryResult<Found, unknown>;
}): ReactNode {
  const { data, error } = sightings;
  return (
    <section
      aria-label="Where the phrase was"
      className="max-h-48 shrink-0 overflow-y-auto border-b bg-subtle px-4 py-2"
    >
      {data ? (
        <>
          <p role="status" className="font-medium">
            {verdictOf(data, run)}
          </p>
          <SightingList run={run} items={data.items} />
          {data.total > data.items.length && (
            <p className="mt-1 text-meta text-text-3">
              And {formatCount(data.total - data.items.length, "more block")}.
            </p>
          )}
        </>
      ) : error ? (
        <p role="alert">{messageOf(error)}</p>
      ) : (
        <Skeleton className="my-0.5 w-2/5" />
      )}
    </section>
  );
}

function verdictOf({ heldBy, total }: Found, { trace, thread }: Inspection): string {
  if (heldBy.length > 0) {
    return heldBy.length === trace.requests.length
      ? "Yes. Every request of this run held it."
      : `Yes. ${requestsInWords(heldBy)} held it.`;
  }
  if (total > 0) return "No. No request of this run held it, though those of other runs did.";
  const caveat = thread.imported?.format === "claude-code" ? " A transcript lacks the instructions and tools." : "";
  return `No. No request of this thread held it.${caveat}`;
}

export function SightingList({ run, items }: { run: Inspection; items: Sighting[] }): ReactNode {
  return (
    <ul>
      {items.map(({ kind, excerpt, first, last, removed }) => (
        <li key={`${first.runId} ${first.n} ${first.index}`} className="mt-1.5">
          <p className="flex items-baseline gap-2">
            <span className={cn("size-2 shrink-0 rounded-xs", blockLooks[kind].fill)} />
            <span className="shrink-0 font-medium">{blockLooks[kind].label}</span>{" "}
            <span className="min-w-0 font-mono text-meta text-text-2 wrap-anywhere">
              {excerpt.before}
              <mark className="rounded-xs bg-accent px-0.5 text-on-accent">{excerpt.match}</mark>
              {excerpt.after}
            </span>
          </p>
          <p className="pl-4 text-meta text-text-3">
            First in <RequestLink run={run} runId={first.runId} place={{ request: first.n, block: first.index }} />
            {removed ? (
              <>
                , last in <RequestLink run={run} runId={last.runId} place={{ request: last.n }} />. Gone from{" "}
                <RequestLink run={run} runId={removed.runId} place={{ request: removed.n, tab: "changes" }} />:{" "}
                {boundaryCauses[removed.cause]}.
              </>
            ) : (
              ", and in every one since."
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}

/** To a request of this run, or of another in its thread. */
export function RequestLink({ run, runId, place }: { run: Inspection; runId: string; place: RunPlace }): ReactNode {
  const className = "rounded-xs text-text-2 underline decoration-control underline-offset-3 hover:text-text";
  if (runId === run.trace.runId) {
    return (
      <button type="button" className={className} onClick={() => select(place)}>
        request {place.request}
      </button>
    );
  }
  const ordinal = run.thread.runIds.indexOf(runId) + 1;
  return (
    <Link href={runPath(runId, place)} className={className}>
      request {place.request} of {ordinal > 0 ? `run ${ordinal}` : "a later run"}
    </Link>
  );
}
