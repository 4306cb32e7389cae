import { refuse } from "../../model/refusal";
import { type Message, type PlacedBlock, placedBlocks } from "../body";

type Turn = { role: Message["role"]; blocks: PlacedBlock[] };

/** Every call has one result, at the start of the next turn, and every result has its call. */
export function checkCalls(messages: Message[]): void {
  const blocks = placedBlocks(messages);
  checkUniqueIds(blocks);
  const turns = turnsOf(blocks);
  for (const [index, turn] of turns.entries()) {
    if (turn.role === "assistant") checkAnswered(turn, turns[index + 1]);
    else checkResults(turn, turns[index - 1]);
  }
}

/** The API joins consecutive messages of one role into a single turn. */
function turnsOf(blocks: PlacedBlock[]): Turn[] {
  const turns: Turn[] = [];
  for (const placed of blocks) {
    const last = turns.at(-1);
    if (last?.role === placed.role) last.blocks.push(placed);
    else turns.push({ role: placed.role, blocks: [placed] });
  }
  return turns;
}

function checkUniqueIds(blocks: PlacedBlock[]): void {
  const seen = new Set<string>();
  for (const { block, path } of blocks) {
    if (block.type !== "tool_use") continue;
    if (seen.has(block.id)) refuse(`${path}: \`tool_use\` ids must be unique`);
    seen.add(block.id);
  }
}

function checkAnswered(turn: Turn, next: Turn | undefined): void {
  const answered = new Set<string>();
  for (const { block } of next?.blocks ?? []) {
    if (block.type !== "tool_result") break;
    answered.add(block.tool_use_id);
  }
  for (const { block, path } of turn.blocks) {
    if (block.type !== "tool_use" || answered.has(block.id)) continue;
    refuse(`${path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${block.id}.`);
  }
}

function checkResults(turn: Turn, previous: Turn | undefined): void {
  const asked = new Set(previous?.blocks.flatMap(({ block }) => (block.type === "tool_use" ? block.id : [])));
  const answered = new Set<string>();
  for (const { block, path } of turn.blocks) {
    if (block.type !== "tool_result") continue;
    const id = block.tool_use_id;
    if (!asked.has(id)) refuse(`${path}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}.`);
    if (answered.has(id)) refuse(`${path}: each tool_use must have a single result. Found several with id: ${id}`);
    answered.add(id);

    if (block.status && block.is_error !== undefined) refuse(`${path}: \`status\` and \`is_error\` cannot both be set`);
    if (!block.is_error) continue;
    if (block.content.length === 0) refuse(`${path}: content cannot be empty if \`is_error\` is true`);
    if (block.content.some(({ type }) => type !== "text")) {
      refuse(`${path}: all content must be type \`text\` if \`is_error\` is true`);
    }
  }
}
