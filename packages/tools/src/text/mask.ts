import type { ToolContext } from "@roundtrip/harness";
import { limits } from "../limits";
import { giveWay } from "./slices";

/**
 * What `mask(text)` gives, worked out in slices. Each slice is masked together with what follows it, and is cut only
 * where masking afresh from the cut gives the same ending, which it does not inside a secret.
 */
export async function maskInSlices(text: string, { mask, signal }: ToolContext): Promise<string> {
  const slices: string[] = [];
  let start = 0;
  let extra = 0;
  let isUnchanged = true;
  while (start + limits.sliceChars + extra < text.length) {
    const cut = start + limits.sliceChars + extra;
    // Looks twice as far each time, so that an endless key is crossed in a few tries.
    const end = cut + limits.secretReachChars + extra;
    const masked = mask(text.slice(start, end));
    const ending = mask(text.slice(cut, end));
    if (masked.endsWith(ending)) {
      slices.push(masked.slice(0, masked.length - ending.length));
      isUnchanged &&= slices.at(-1) === text.slice(start, cut);
      [start, extra] = [cut, 0];
    } else {
      // What differs is the rest of the secret.
      extra += ending.length - sharedEndChars(masked, ending);
    }
    await giveWay(signal);
  }
  const rest = mask(text.slice(start));
  // Most texts hold no secret, and joining would make a second copy of them.
  return isUnchanged && rest === text.slice(start) ? text : [...slices, rest].join("");
}

function sharedEndChars(a: string, b: string): number {
  let chars = 0;
  while (chars < b.length && a.at(-1 - chars) === b.at(-1 - chars)) chars += 1;
  return chars;
}
