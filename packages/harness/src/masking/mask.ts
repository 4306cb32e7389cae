import { limits } from "../limits";

export type Mask = (text: string) => { text: string; masked: number };

export const secretPlaceholder = "[secret masked by Roundtrip]";

// A key often follows a letter or a digit all the same, as in `\nKEY` inside JSON, or `Bearer%20KEY`.
const wordStart = /(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2})/.source;

// Each shape has a fixed prefix and a bounded or single run after it, so none can backtrack badly.
const keyShapes = [
  /sk-ant-[\w-]{20,}/, // Anthropic
  /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}/, // OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{32,}/,
  /[sr]k_live_[A-Za-z0-9]{20,}/, // Stripe
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /gh[pousr]_[A-Za-z0-9]{36,}/, // GitHub
  /github_pat_\w{40,}/,
  /glpat-[\w-]{20,}/, // GitLab
  /xox[abprs]-[A-Za-z0-9-]{20,}/, // Slack
  /AIza[\w-]{35}/, // Google
  /rt_[\w-]{43}(?![\w-])/, // Roundtrip's own API tokens
];
const privateKey = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{1,16384}?-----END [A-Z ]{0,20}PRIVATE KEY-----/;
const anyKeyShape = `${wordStart}(?:${keyShapes.map((shape) => shape.source).join("|")})`;
const anyKey = new RegExp(`${anyKeyShape}|${privateKey.source}`, "g");

type Span = [start: number, end: number];

/** Replaces the given credentials, and anything shaped like a well-known key, by a placeholder. */
export function createMask(credentials: readonly string[] = []): Mask {
  const known = [...new Set(credentials.map((credential) => credential.replace(/^Bearer\s+/i, "")))].filter(
    (credential) => credential.length >= limits.secretCharsMin,
  );
  return (input) => {
    const shaped = [...input.matchAll(anyKey)].map(({ index, 0: key }): Span => [index, index + key.length]);
    return replaceSpans(input, [...shaped, ...known.flatMap((credential) => spansOf(credential, input))]);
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
