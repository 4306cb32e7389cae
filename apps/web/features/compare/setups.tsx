import type { Trace } from "@roundtrip/harness/inspect";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type BlockRef, useBlock, useSentOptions } from "@/features/inspector/request/block";
import { Rewrite } from "@/features/inspector/request/changes";
import { formatCount } from "@/ui/format";
import { ErrorState, Skeleton } from "@/ui/states";

/** What each run's first request began with. */
export function Setups({ left, right }: { left: Trace; right: Trace }): ReactNode {
  const enabled = left.requests.length > 0 && right.requests.length > 0;
  const one = useQuery({ ...useSentOptions({ runId: left.runId, n: 1 }), enabled });
  const other = useQuery({ ...useSentOptions({ runId: right.runId, n: 1 }), enabled });
  const failed = [one, other].find(({ isError }) => isError);
  if (!enabled) return null;
  if (failed) return <ErrorState error={failed.error} onRetry={failed.refetch} />;
  if (!one.data || !other.data) return <Skeleton className="h-24" />;

  const [these, those] = [one.data.blocks, other.data.blocks];
  const refOf = ({ runId }: Trace, blocks: typeof these, kind: string): BlockRef => ({
    runId,
    n: 1,
    index: blocks.findIndex((block) => block.kind === kind),
  });
  const historyOf = (blocks: typeof these): number =>
    Math.max(
      0,
      blocks.findLastIndex(({ kind }) => /text|result|call/.test(kind)) +
        1 -
        blocks.findIndex(({ kind }) => !/instructions|tools/.test(kind)),
    );
  const [before, after] = [historyOf(these), historyOf(those)];
  const inWords = (count: number): string => (count > 0 ? formatCount(count, "block") : "none");
  return (
    <section aria-label="What they began with">
      <h2 className="mb-2 font-semibold text-heading">What they began with</h2>
      <dl className="divide-y rounded-lg border">
        <Part name="Instructions">
          <Difference was={refOf(left, these, "instructions")} is={refOf(right, those, "instructions")} />
        </Part>
        <Part name="Tools">
          <Difference was={refOf(left, these, "tools")} is={refOf(right, those, "tools")} />
        </Part>
        <Part name="Earlier history">
          {before + after === 0 ? (
            <span className="text-text-3">Neither had any</span>
          ) : (
            `Left: ${inWords(before)}. Right: ${inWords(after)}.`
          )}
        </Part>
      </dl>
    </section>
  );
}

function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex py-1.5">
      <dt className="w-20 shrink-0 pl-2 text-text-3 sm:w-36 sm:pl-3">{name}</dt>
      <dd className="min-w-0 flex-1 px-2 sm:px-3">{children}</dd>
    </div>
  );
}

/** An index below zero stands for a request that has no such block. */
function Difference({ was, is }: { was: BlockRef; is: BlockRef }): ReactNode {
  const haveBoth = was.index >= 0 && is.index >= 0;
  const [before, after] = [useBlock(was, haveBoth), useBlock(is, haveBoth)];
  if (was.index < 0 && is.index < 0) return <span className="text-text-3">None on record</span>;
  if (!haveBoth) return `Only the ${was.index < 0 ? "right" : "left"} run had any.`;
  if (before.data && before.data.text === after.data?.text) return <span className="text-text-3">The same</span>;
  return <Rewrite was={was} is={is} />;
}
