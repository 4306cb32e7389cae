import type { InputBlock, Makeup, ReplyBlock, Turn } from "../../journal";

/** A conversation up to some point. It never changes, so going back to an earlier point costs nothing. */
export interface History {
  turn: Turn;
  before: History | null;
  makeup: Makeup;
}

const nothing: Makeup = { instructions: 0, tools: 0, people: 0, replies: 0, results: 0 };

export function withInput(history: History | null, block: InputBlock): History {
  const kind = block.type === "result" ? "results" : "people";
  const { makeup = nothing, turn, before = null } = history ?? {};
  return {
    turn: { role: "user", blocks: turn?.role === "user" ? [...turn.blocks, block] : [block] },
    before: turn?.role === "user" ? before : history,
    makeup: { ...makeup, [kind]: makeup[kind] + block.text.length },
  };
}

export function withReply(history: History | null, blocks: ReplyBlock[]): History {
  const makeup = { ...(history?.makeup ?? nothing) };
  for (const block of blocks)
    makeup.replies += "text" in block ? block.text.length : "input" in block ? block.input.length : 0;
  return { turn: { role: "assistant", blocks }, before: history, makeup };
}

export function contentsOf(history: History | null): { turns: Turn[]; makeup: Makeup } {
  const turns: Turn[] = [];
  for (let point = history; point; point = point.before) turns.push(point.turn);
  return { turns: turns.reverse(), makeup: history?.makeup ?? nothing };
}
