import { createHash } from "node:crypto";
import { calls, says } from "@roundtrip/testkit";
import { openThread, type TestThread, tool } from "../loop/fixture";
import type { Ports } from "../loop/ports";
import type { Overflow } from "../tools/tool";

type Request = TestThread["mock"]["requests"][number];
type Step = ReturnType<typeof says>;

export const keepInFile: Overflow = (callId, text) => {
  const content = Buffer.from(text);
  const sha256 = createHash("sha256").update(content).digest("hex");
  const path = `.results/${callId}-${sha256.slice(0, 8)}.txt`;
  return { change: { path, sha256, bytes: content.length, content }, advice: `The rest is in ${path}.` };
};

export function filler(chars: number): string {
  return "the ledger and the invoices agree so far ".repeat(Math.ceil(chars / 41)).slice(0, chars);
}

export function isForSummary({ bytes }: Request): boolean {
  return bytes.includes("Summarise this in at most");
}

/** A thread with a small window, whose `look` returns `path` and then as many characters as the path's number says. */
export function openSmallThread(contextTokens: number, overrides: Partial<Ports> = {}): Promise<TestThread> {
  const look = tool("look", async ({ path }) => ({ text: `${path}: ${filler(Number.parseInt(String(path), 10))}` }));
  const agent = { name: "helper", version: 1, instructions: "Help.", limits: { requests: 5_000, minutes: 600 } };
  return openThread({ tools: [look], agent, overflow: keepInFile, ...overrides }, contextTokens);
}

/** Has the model look at results of these sizes, one a request, and then answer. */
export function looksAt({ mock }: TestThread, sizes: number[], summary: () => Step = () => says("The summary.")): void {
  const left = sizes.map((size, index) => `${size} no. ${index + 1}`);
  mock.respond((request) => {
    if (isForSummary(request)) return summary();
    const path = left.shift();
    return path ? calls("look", { path }) : says("Done.");
  });
}
