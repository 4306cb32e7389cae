import type { WireFormat } from "../journal/values";

const targets: Record<WireFormat, string[]> = {
  anthropic: [
    "https://api.anthropic.com/v1/messages",
    "-H 'x-api-key: YOUR_API_KEY'",
    "-H 'anthropic-version: 2023-06-01'",
  ],
  // Only admins are told a provider's address.
  openai: ["YOUR_BASE_URL/chat/completions", "-H 'authorization: Bearer YOUR_API_KEY'"],
};

/** A command for a POSIX shell that sends these very bytes. They go by a pipe, since arguments have a size limit. */
export function curlOf(body: string, format: WireFormat = "anthropic"): string {
  const words = [...targets[format], "-H 'content-type: application/json'", "--data-binary @-"];
  return `printf '%s' '${body.replaceAll("'", String.raw`'\''`)}' |\n  curl ${words.join(" \\\n    ")}`;
}
