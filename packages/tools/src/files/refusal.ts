import type { ToolOutput } from "@roundtrip/harness";

/** `summary` is for people; `text` tells the model what to try next. */
export function refusal(summary: string, text: string): ToolOutput {
  return { text, summary, isError: true };
}
