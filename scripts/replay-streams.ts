// Usage: npx tsx scripts/replay-streams.ts FOLDER
//
// Serves each recorded stream in FOLDER (*.sse, or *.jsonl with one event a line) to the harness and to a second reader,
// and fails if they read it differently. Names that start with anthropic- are in that format, and the rest in OpenAI's.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { readAnthropic } from "./replay/anthropic";
import { readOpenAi } from "./replay/openai";

async function loadStream(path: string, isAnthropic: boolean): Promise<string> {
  const text = await readFile(path, "utf8");
  // A recording may have been saved without the empty line that ends its last frame.
  if (path.endsWith(".sse")) return `${text.trimEnd()}\n\n`;
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "");
  return lines.map((line) => `${isAnthropic ? `event: ${JSON.parse(line).type}\n` : ""}data: ${line}\n\n`).join("");
}

async function replay(folder: string, name: string): Promise<string> {
  const isAnthropic = name.startsWith("anthropic-");
  const sse = await loadStream(join(folder, name), isAnthropic);
  const [actual, expected] = await (isAnthropic ? readAnthropic(sse) : readOpenAi(sse));
  assert.deepEqual(actual, expected);
  return `${expected.stopReason}, blocks: ${expected.blocks.length}, output tokens: ${expected.usage?.output}`;
}

async function replayFolder(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Usage: npx tsx scripts/replay-streams.ts FOLDER");
  const names = (await readdir(folder)).filter((name) => /\.(sse|jsonl)$/.test(name)).sort();
  if (names.length === 0) throw new Error(`${folder} holds no *.sse or *.jsonl file.`);
  for (const name of names) {
    try {
      console.log(`ok    ${name} (${await replay(folder, name)})`);
    } catch (error) {
      console.log(`FAIL  ${name}`);
      fail(error);
    }
  }
}

function fail(error: unknown): void {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

await replayFolder(process.argv[2]).catch(fail);
