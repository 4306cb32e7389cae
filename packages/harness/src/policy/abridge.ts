import type { Facts } from "../journal/values";
import { limits } from "../limits";

/** The facts as they go on record. What is left out becomes null, which no matcher can evaluate. */
export function abridge(facts: Facts): Facts {
  let isAbridged = (facts.files?.length ?? 0) > limits.factFilesMax;
  let room: number = limits.factValuesMax;

  function shorten(value: unknown): unknown {
    room -= 1;
    const isNested = typeof value === "object" && value !== null;
    const size = isNested ? Object.keys(value).length : 0;
    if (size > Math.max(room, 0) || (typeof value === "string" && value.length > limits.factTextCharsMax)) {
      isAbridged = true;
      return null;
    }
    if (!isNested) return value;
    return Array.isArray(value) ? value.map(shorten) : shortenEach(value);
  }
  const shortenEach = (map: object): Facts["input"] =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, shorten(value)]));

  const input = shortenEach(facts.input);
  return { ...facts, input, files: facts.files?.slice(0, limits.factFilesMax), abridged: isAbridged || undefined };
}
