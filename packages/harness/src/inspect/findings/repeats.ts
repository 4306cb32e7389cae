import { distance } from "fastest-levenshtein";
import { limits } from "../../limits";
import { aboutCalls, type Ended, type Finding, figure, type Scene, type Some } from "./finding";

/** The same call again, or the same but for spelling, with nothing new to show for it. */
export function repeatedCalls(scene: Scene): Finding[] {
  return seriesIn(scene.ended).flatMap(([first, second, ...others]) => {
    // One more try is reasonable, unless the model had that very answer just before.
    if (!second || (others.length === 0 && !isNeedless(first, second, scene))) return [];
    const repeats: Some<Ended> = [second, ...others];
    const varied = [...new Set(repeats.flatMap((call) => differences(first, call)))];
    const how =
      varied.length > 0 ? `Only the spelling of ${varied.join(" and ")} changed` : "The arguments were the same";
    return {
      ...{ kind: "repeated-call", blame: "model", ...aboutCalls(repeats), ...scene.costOfCalls(repeats) },
      message: `A call to ${first.tool} was repeated ${repeats.length === 1 ? "once" : `${figure(repeats.length)} times`}`,
      evidence: `${how}, and ${isFruitless(first) ? "none of them got anywhere" : "each got the same result"}.`,
    };
  });
}

function seriesIn(calls: readonly Ended[]): Some<Ended>[] {
  const all: Some<Ended>[] = [];
  let previous: Ended | undefined;
  for (const call of calls.filter(({ status }) => status !== "stopped")) {
    const series = all
      .slice(-limits.repeatSeriesWatchedMax)
      .findLast((series) => isRepeatOf(series[0], call) && !isProgress(series, previous, call));
    if (series) series.push(call);
    else all.push([call]);
    previous = call;
  }
  return all;
}

/** The same call with another result, after other work, as when tests are run again after a fix. */
function isProgress(series: Some<Ended>, previous: Ended | undefined, call: Ended): boolean {
  const last = series.at(-1) ?? series[0];
  return last !== previous && last.result.digest !== call.result.digest && differences(last, call).length === 0;
}

function isNeedless(first: Ended, second: Ended, { ended }: Scene): boolean {
  const isNext = ended[ended.indexOf(first) + 1] === second;
  return isNext && first.status === "ok" && differences(first, second).length === 0;
}

function isFruitless({ status, result, isAction }: Ended): boolean {
  return status !== "ok" || (result.isEmpty && !isAction);
}

function isRepeatOf(first: Ended, call: Ended): boolean {
  if (first.tool !== call.tool) return false;
  // Errors quote the arguments, so they differ as those do.
  const areFruitless = isFruitless(first) && isFruitless(call);
  if (!areFruitless && first.result.digest !== call.result.digest) return false;
  const varied = differences(first, call);
  // A message to Ann and one to Anna get the same receipt, and are two messages.
  if (!areFruitless && call.isAction) return varied.length === 0;
  return varied.every((name) => isRespelling(first.values[name] ?? "", call.values[name] ?? ""));
}

function differences(one: Ended, other: Ended): string[] {
  return Object.keys({ ...one.values, ...other.values }).filter((name) => one.values[name] !== other.values[name]);
}

/** Another letter case, other separators, another order of words, an abbreviation or a slip. Never another number. */
function isRespelling(one: string, other: string): boolean {
  if (!one.startsWith('"') || !other.startsWith('"')) return false;
  if (one.replace(/\D/g, "") !== other.replace(/\D/g, "")) return false;
  const [these, those] = [wordsOf(one), wordsOf(other)];
  if (these.length === 0 || those.length === 0) return false;
  if (these.join("") === those.join("")) return true;
  const hasMatch = (word: string, among: string[]): boolean => among.some((rival) => isSameWord(word, rival));
  return these.every((word) => hasMatch(word, those)) && those.every((word) => hasMatch(word, these));
}

function isSameWord(one: string, other: string): boolean {
  if (one.startsWith(other) || other.startsWith(one)) return true;
  return Math.min(one.length, other.length) >= limits.slipWordCharsMin && distance(one, other) <= 1;
}

function wordsOf(value: string): string[] {
  const plain = value.normalize("NFKD").replace(/\p{M}/gu, "");
  return (
    plain
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
