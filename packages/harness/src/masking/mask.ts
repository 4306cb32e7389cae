import { limits } from "../limits";

export type Mask = (text: string) => { text: string; masked: number };

export const secretPlaceholder = "[secret masked by Roundtrip]";

// Each shape has a fixed prefix and a bounded or single run after it, so none can backtrack badly.
const keyShapes = [
  /\bsk-ant-[\w-]{20,}/, // Anthropic
  /\bsk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}/, // OpenAI, OpenRouter
  /\bsk-[A-Za-z0-9]{32,}/,
  /\b[sr]k_live_[A-Za-z0-9]{20,}/, // Stripe
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /\bgh[pousr]_[A-Za-z0-9]{36,}/, // GitHub
  /\bgithub_pat_\w{40,}/,
  /\bglpat-[\w-]{20,}/, // GitLab
  /\bxox[abprs]-[A-Za-z0-9-]{20,}/, // Slack
  /\bAIza[\w-]{35}/, // Google
  /\brt_[\w-]{43}/, // Roundtrip's own API tokens
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{1,16384}?-----END [A-Z ]{0,20}PRIVATE KEY-----/,
];

/** Replaces the given credentials, and anything shaped like a well-known key, by a placeholder. */
export function createMask(credentials: readonly string[] = []): Mask {
  const known = credentials
    .map((credential) => credential.replace(/^Bearer\s+/i, ""))
    .filter((credential) => credential.length >= limits.secretCharsMin)
    // Longest first, or a credential that starts with another would keep its tail.
    .sort((a, b) => b.length - a.length)
    .map((credential) => credential.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp([...known, ...keyShapes.map((shape) => shape.source)].join("|"), "g");

  return (input) => {
    let masked = 0;
    const text = input.replace(pattern, () => {
      masked += 1;
      return secretPlaceholder;
    });
    return { text, masked };
  };
}
