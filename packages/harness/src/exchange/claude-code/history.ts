import type { InputBlock, Makeup, ReplyBlock, Turn } from "../../journal";

/** A list that shares its beginning with the shorter ones that it grew from. */
type Chain<Item> = { last: Item; before: Chain<Item> } | null;

/** A conversation up to some point. It never changes, so going back to an earlier point costs nothing. */
export interface History {
  turns: Chain<Turn>;
  /** Since the last reply. The next request makes one turn of them. */
  inputs: Chain<InputBlock>;
  makeup: Makeup;
}

const empty: History = {
  turns: null,
  inputs: null,
  makeup: { instructions: 0, tools: 0, people: 0, replies: 0, results: 0 },
};

export function withInput(history: History | null, block: InputBlock): History {
  const kind = block.type === "result" ? "results" : "people";
  const { turns, inputs, makeup } = history ?? empty;
  return {
    turns,
    inputs: { last: block, before: inputs },
    makeup: { ...makeup, [kind]: makeup[kind] + block.text.length },
  };
}

export function withReply(history: History | null, blocks: ReplyBlock[]): History {
  const makeup = { ...(history ?? empty).makeup };
  for (const block of blocks)
    makeup.replies += "text" in block ? block.text.length : "input" in block ? block.input.length : 0;
  return { turns: { last: { role: "assistant", blocks }, before: turnsOf(history ?? empty) }, inputs: null, makeup };
}

export function contentsOf(history: History | null): { turns: Turn[]; makeup: Makeup } {
  return { turns: itemsOf(turnsOf(history ?? empty)), makeup: (history ?? empty).makeup };
}

function turnsOf({ turns, inputs }: History): Chain<Turn> {
  return inputs ? { last: { role: "user", blocks: itemsOf(inputs) }, before: turns } : turns;
}

function itemsOf<Item>(chain: Chain<Item>): Item[] {
  const items: Item[] = [];
  for (let link = chain; link; link = link.before) items.push(link.last);
  return items.reverse();
}
