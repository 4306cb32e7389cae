import { limits } from "../limits";
import { type AnsweredCall, type Item, isPersons, standsForStart } from "./history";
import { weightOfItem, weightOfItems, weightOfResult } from "./size";

export interface Fit {
  /** The weight that the window has for items, beside the instructions and the tools. */
  room: number;
  /** Messages that stay whatever their size: the pins, and what the run was asked. */
  needed: ReadonlySet<number>;
  /** `always`: however little it gains, and even if abstracts would do. `needed`: the same, unless they would. */
  summary: "always" | "needed" | "worthwhile" | "never";
}

export interface CompactionPlan {
  /** Results to be replaced by abstracts. */
  large: AnsweredCall[];
  /** The oldest items, to be replaced by a summary. Empty if there is to be none. */
  old: Item[];
}

/** Every compaction costs the cache, so one either frees much of the window or is not made. */
export function planCompaction(items: readonly Item[], { room, needed, summary }: Fit): CompactionPlan | null {
  const total = weightOfItems(items);
  const start = startOfRecent(items, room, summary === "always" ? total : room);
  const [old, recent] = [items.slice(0, start), items.slice(start)];
  const ofRecent = weightOfItems(recent) > room * limits.recentShareMax ? largeResultsIn(recent) : [];
  const large = [...largeResultsIn(old), ...ofRecent];

  const isEnough = summary !== "always" && total - gainOf(large) <= Math.min(room, total) * limits.compactedShareMax;
  const kept = keptAmong(old, needed, room);
  const gone = old.slice(old.findLastIndex(standsForStart) + 1).filter(({ id }) => !kept.includes(id));
  const isForced = summary === "always" || summary === "needed";
  const isWorthIt = (gain: number): boolean => gain > 0 && (isForced || gain >= room * limits.compactionGainShareMin);

  const hasSubstance = gone.some((item) => item.kind === "exchange" || isPersons(item));
  if (!isEnough && summary !== "never" && hasSubstance && isWorthIt(weightOfItems(gone)))
    return { large: ofRecent, old };
  return isWorthIt(gainOf(large)) ? { large, old: [] } : null;
}

/** The newest exchange stays with all that follows it, unless it would crowd the window even with abstracts. */
function startOfRecent(items: readonly Item[], room: number, whole: number): number {
  const newest = items.findLastIndex(({ kind }) => kind === "exchange");
  const exchange = items[newest];
  if (exchange && weightOfItem(exchange) - gainOf(largeResultsIn([exchange])) > room * limits.recentShareMax)
    return newest + 1;

  // Messages that no reply has followed can crowd it too. The one that the run was asked is among those kept.
  let start = newest < 0 ? items.length : newest;
  if (weightOfItems(items.slice(newest + 1)) > room * limits.compactAtShare) return items.length;
  let weight = weightOfItems(items.slice(start));
  for (const item of items.slice(0, start).reverse()) {
    weight += weightOfItem(item);
    if (newest < 0 || standsForStart(item) || weight > Math.min(room, whole) * limits.recentShare) break;
    start -= 1;
  }
  return start;
}

function largeResultsIn(items: readonly Item[]): AnsweredCall[] {
  const calls = items.flatMap((item) => (item.kind === "exchange" ? item.calls : []));
  return calls.filter((call) => weightOfResult(call) >= limits.largeResultBytesMin && call.replacedBy === undefined);
}

function gainOf(large: readonly AnsweredCall[]): number {
  return large.reduce((sum, call) => sum + weightOfResult(call) - 2 * limits.abstractChars, 0);
}

/** People's own words, newest first while they fit. One long message does not push out the short ones before it. */
export function keptAmong(old: readonly Item[], needed: ReadonlySet<number>, room: number): number[] {
  let left = room * limits.keptMessagesShare;
  const kept = old
    .filter(isPersons)
    .reverse()
    .filter((item) => {
      if (needed.has(item.id)) return true;
      const fits = weightOfItem(item) <= left;
      if (fits) left -= weightOfItem(item);
      return fits;
    });
  return kept.map(({ id }) => id).reverse();
}
