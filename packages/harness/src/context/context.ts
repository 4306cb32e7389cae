import assert from "node:assert/strict";
import type { InputBlock, ToolSpec, Turn } from "../journal/blocks";
import { asTold } from "../journal/frame";
import type { Makeup } from "../journal/values";
import { limits } from "../limits";
import type { ThreadState } from "../loop/state";
import { arrange } from "./arrange";
import type { AnsweredCall, Item, Message, Note } from "./history";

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
  const turns = nextTurns(thread);
  assertCallsAnswered(turns);
  return { ...thread.setup, turns };
}

/**
 * Between boundaries, the last request's turns and what is new. After one they are written afresh, with no thinking:
 * it is signed over everything before it, so it cannot be sent again once any of that has changed.
 */
export function nextTurns({ history, turns, calls, unsent, isAtBoundary }: ThreadState): Turn[] {
  if (isAtBoundary) return turnsOf(arrange(history, unsent));
  const blocks = [...resultsOf(calls), ...unsent.map(textBlockOf)];
  return blocks.length > 0 ? [...turns, { role: "user", blocks }] : [...turns];
}

function turnsOf(items: readonly Item[]): Turn[] {
  const turns: Turn[] = [];
  const tell = (block: InputBlock): void => {
    const last = turns.at(-1);
    if (last?.role === "user") last.blocks.push(block);
    else turns.push({ role: "user", blocks: [block] });
  };
  for (const item of items) {
    if (item.kind !== "exchange") tell(textBlockOf(item));
    else {
      turns.push({ role: "assistant", blocks: item.blocks.filter(({ type }) => type !== "reasoning") });
      resultsOf(item.calls).forEach(tell);
    }
  }
  return turns;
}

function resultsOf(calls: readonly AnsweredCall[]): InputBlock[] {
  return calls.flatMap(({ block, result }): InputBlock[] => {
    if (!result) return [];
    const { untrusted: _untrusted, ...told } = result;
    return [{ type: "result", callId: block.id, ...told, text: asTold(result) }];
  });
}

function textBlockOf(item: Message | Note): InputBlock {
  const { text } = item;
  if (item.kind === "message" || item.topic === "added") return { type: "text", origin: "person", text };
  return { type: "text", origin: item.topic === "summary" ? "summary" : "harness", text };
}

/** A summary counts among the replies, since a model wrote it. The harness's own notes are too short to count. */
export function makeupOf({ instructions, tools, turns }: Context): Makeup {
  const makeup = {
    instructions: instructions.length,
    tools: tools.length && JSON.stringify(tools).length,
    people: 0,
    replies: 0,
    results: 0,
  };
  for (const { blocks } of turns) {
    for (const block of blocks) {
      if (block.type === "result")
        makeup.results += block.text.length + (block.images?.length ?? 0) * limits.imageCharsTypical;
      else if (block.type === "call") makeup.replies += block.name.length + block.input.length;
      else if ("origin" in block && block.origin !== "summary")
        makeup.people += block.origin === "person" ? block.text.length : 0;
      else if (block.type !== "opaque") makeup.replies += block.text.length;
    }
  }
  return makeup;
}

const unpaired = "Calls and results do not pair up";

/** Every call has exactly one result, in the turn right after its reply. A provider refuses anything else for good. */
function assertCallsAnswered(turns: readonly Turn[]): void {
  const awaited: string[] = [];
  let answered = 0;
  for (const { blocks } of turns) {
    const due = awaited.length;
    for (const block of blocks) {
      if (block.type === "call") awaited.push(block.id);
      if (block.type === "result") assert(block.callId === awaited[answered++], unpaired);
    }
    assert(answered === due, unpaired);
  }
  assert(answered === awaited.length, unpaired);
}
