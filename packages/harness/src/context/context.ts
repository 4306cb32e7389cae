import assert from "node:assert/strict";
import type { ToolSpec, Turn } from "../journal/blocks";
import type { Makeup } from "../journal/events";
import { limits } from "../limits";
import { nextInput, type ThreadState } from "../loop/state";

/** What the next request will hold, in no provider's format. */
export interface Context {
  instructions: string;
  tools: readonly ToolSpec[];
  turns: readonly Turn[];
  /** The bytes of the pictures in `turns`, by hash. */
  pictures?: ReadonlyMap<string, Uint8Array>;
}

export function buildContext(thread: ThreadState): Context {
  assert(thread.setup, "The thread was never configured");
  const blocks = nextInput(thread);
  const turns: Turn[] = blocks.length > 0 ? [...thread.turns, { role: "user", blocks }] : [...thread.turns];
  assertCallsAnswered(turns);
  assert(turns.at(-1)?.role === "user" || thread.replyUnfinished, "The context ends with the model's own turn");
  return { ...thread.setup, turns };
}

export function makeupOf(thread: ThreadState, { instructions, tools }: Context): Makeup {
  const { chars, images } = thread;
  const results = chars.results + images.length * limits.imageCharsTypical;
  return { instructions: instructions.length, tools: tools.length && JSON.stringify(tools).length, ...chars, results };
}

/** Every call has exactly one result, in the turn right after its reply. A provider refuses anything else for good. */
function assertCallsAnswered(turns: readonly Turn[]): void {
  let awaited = "";
  for (const turn of [...turns, { role: "user", blocks: [] }]) {
    const results = turn.blocks.flatMap((block) => (block.type === "result" ? [block.callId] : [])).join();
    assert.equal(results, awaited, "Calls and results do not pair up");
    awaited = turn.blocks.flatMap((block) => (block.type === "call" ? [block.id] : [])).join();
  }
}
