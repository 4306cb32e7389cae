import { limits } from "../limits";
import { keySpansIn, type Span } from "./key-shapes";

export type Mask = (text: string) => { text: string; masked: number };

export const secretPlaceholder = "[secret masked by Roundtrip]";

/** Replaces the given credentials by a placeholder and, unless told not to, anything shaped like a well-known key. */
export function createMask(credentials: readonly string[] = [], { keyShapes = true } = {}): Mask {
  const known = [...new Set(credentials.map((credential) => credential.replace(/^Bearer\s+/i, "")))].filter(
    (credential) => credential.length >= limits.secretCharsMin,
  );
  // A tool masks what it reads, and the loop then masks the tool's result, which is often the very same text.
  let lastClean = "";
  return (input) => {
    if (input === lastClean) return { text: input, masked: 0 };
    const shaped = keyShapes ? keySpansIn(input) : [];
    const spans = [...shaped, ...known.flatMap((credential) => spansOf(credential, input))];
    if (spans.length === 0 && input.length <= limits.resultCharsMax) lastClean = input;
    return replaceSpans(input, spans);
  };
}

/** No credential goes into a regular expression: one that is too large throws an error that quotes all of it. */
function spansOf(credential: string, input: string): Span[] {
  const spans: Span[] = [];
  for (let at = input.indexOf(credential); at >= 0; at = input.indexOf(credential, at + credential.length)) {
    spans.push([at, at + credential.length]);
  }
  return spans;
}

/** Spans that overlap share one placeholder, so that neither secret keeps a tail. */
function replaceSpans(input: string, spans: Span[]): ReturnType<Mask> {
  const kept: string[] = [];
  let reached = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= reached) kept.push(input.slice(reached, start));
    reached = Math.max(reached, end);
  }
  return { text: [...kept, input.slice(reached)].join(secretPlaceholder), masked: kept.length };
}
