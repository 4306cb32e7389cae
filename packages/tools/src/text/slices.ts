import { setImmediate as nextTurn } from "node:timers/promises";
import { limits } from "../limits";
import { lineEnd } from "./strings";

/** Other runs share this process, and their leases are renewed, and stops arrive, between turns of the event loop. */
export async function giveWay(signal: AbortSignal): Promise<void> {
  await nextTurn();
  signal.throwIfAborted();
}

/** The text in slices of whole lines, one for each turn of the event loop. */
export async function* lineSlices(text: string, signal: AbortSignal): AsyncGenerator<string> {
  for (let start = 0; start < text.length; ) {
    if (start > 0) await giveWay(signal);
    const from = start + limits.sliceChars;
    const found = lineEnd.exec(text.slice(from));
    const end = found ? from + found.index + found[0].length : text.length;
    yield text.slice(start, end);
    start = end;
  }
}

export async function mapLineSlices(
  text: string,
  change: (slice: string) => string,
  signal: AbortSignal,
): Promise<string> {
  const slices: string[] = [];
  for await (const slice of lineSlices(text, signal)) slices.push(change(slice));
  return slices.join("");
}

/** Where `needle` occurs, without overlaps, a slice at a time. No later match starts before `end`. */
export async function* matchSlices(
  text: string,
  needle: string,
  signal: AbortSignal,
): AsyncGenerator<{ matches: number[]; end: number }> {
  for (let start = 0; start < text.length; ) {
    if (start > 0) await giveWay(signal);
    const slice = text.slice(start, start + limits.sliceChars + needle.length - 1);
    const matches: number[] = [];
    let end = Math.min(start + limits.sliceChars, text.length);
    for (let at = slice.indexOf(needle); at >= 0; at = slice.indexOf(needle, at + needle.length)) {
      matches.push(start + at);
      end = Math.max(end, start + at + needle.length);
    }
    yield { matches, end };
    start = end;
  }
}
