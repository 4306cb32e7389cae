import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

export type Span = [start: number, end: number];

/** What secretlint's rules leave out, or know only in one length. None can backtrack badly. */
const ownShapes = [
  /sk-ant-[\w-]{20,}/, // Anthropic
  /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}/, // OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{32,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /xox[abprs]-[A-Za-z0-9-]{20,}/, // Slack
  /AIza[\w-]{35}/, // Google
  /rt_[\w-]{43}(?![\w-])/, // Roundtrip's own API tokens
];
const privateKey =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?!-----)[\s\S]){1,16384}-----END [A-Z ]{0,20}PRIVATE KEY-----/;
const anyOwnShape = new RegExp(
  `(?<![A-Za-z0-9])(?:${ownShapes.map(({ source }) => source).join("|")})|${privateKey.source}`,
  "g",
);

interface Report {
  range: Span;
  /** What the rule would have put into its message, among which is the secret. */
  message: Record<string, unknown> | undefined;
}

// secretlint's engine is asynchronous and a mask is not, so its rules are run here. Leaving out its one filter also
// means that no `secretlint-disable` in a text can switch them off.
const reports: Report[] = [];
const context = {
  createTranslator: () => (_id: string, data: Report["message"]) => data,
  report: (report: Report) => reports.push(report),
} as unknown as SecretLintRuleContext;
const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => rule.create(context, {}));

/** Where a text holds something shaped like a well-known key. */
export function keySpansIn(text: string): Span[] {
  // A key is looked for at the start of a word, which the escapes in `\nKEY` and `Bearer%20KEY` would hide.
  const content = text.replace(/\\[nrt]/g, "  ").replace(/%[0-9A-Fa-f]{2}/g, "%%%");
  for (const scanner of scanners) void scanner.file?.({ content } as SecretLintSourceCode);
  const own = [...content.matchAll(anyOwnShape)].map(({ index, 0: key }): Span => [index, index + key.length]);
  return [...own, ...reports.splice(0).map((report) => secretOf(report, content))];
}

function secretOf({ range: [start, end], message = {} }: Report, content: string): Span {
  // The rest of an address is of use to the model, and a rule's match runs on into whatever follows it.
  const [, lead, password] = /^([\w+:]+:\/\/[^:/]+:)([^@/]+)@/.exec(content.slice(start, end)) ?? [];
  if (lead && password) return [start + lead.length, start + lead.length + password.length];
  // The rule for AWS reports a range that starts at the variable's name.
  const key = Object.values(message).find((value) => typeof value === "string" && value.length === end - start);
  const at = typeof key === "string" ? Math.max(start, content.indexOf(key, start)) : start;
  return [at, at + end - start];
}
