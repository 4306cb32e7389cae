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

/** Replaces the given credentials, and anything shaped like a well-known key, by a placeholder. */
export function createMask(credentials: readonly string[] = []): Mask {
  const known = credentials
    .map((credential) => credential.replace(/^Bearer\s+/i, ""))
    .filter((credential) => credential.length >= limits.secretCharsMin)
    // Longest first, or a credential that starts with another would keep its tail.
    .sort((a, b) => b.length - a.length)
    .map((credential) => credential.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp([...known, anyKeyShape, privateKey.source].join("|"), "g");

  return (input) => {
    let masked = 0;
    const text = input.replace(pattern, () => {
      masked += 1;
      return secretPlaceholder;
    });
    return { text, masked };
  };
}
