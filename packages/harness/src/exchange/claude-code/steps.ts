// Claude Code documents no format for its transcripts, so this asks for as little of a record as it can.
import { z } from "zod";
import type { ReplyBlock, Usage } from "../../journal";
import { limits } from "../../limits";
import { nativeFormat } from "../../providers/anthropic/encode";
import { countIn, ImportError, type Line, parseLine, pastLimit } from "../lines";

const Block = z.looseObject({ type: z.string() });
type Block = z.infer<typeof Block>;
const Content = z.union([z.string().transform((text): Block[] => [{ type: "text", text }]), z.array(Block)]);
const Tokens = z.coerce.number().int().nonnegative().max(limits.importedTokensMax).default(0);
const flag = z.boolean().catch(false);
const word = z.string().nullish().catch(null);

const Said = z.object({
  ...{ isMeta: flag, isCompactSummary: flag, isApiErrorMessage: flag, timestamp: word, requestId: word },
  message: z.object({
    ...{ content: Content, id: word, model: word, stop_reason: word },
    usage: z
      .object({
        ...{ input_tokens: Tokens, output_tokens: Tokens },
        ...{ cache_read_input_tokens: Tokens, cache_creation_input_tokens: Tokens },
      })
      .nullish(),
  }),
});
type Said = z.infer<typeof Said>;

/** A message that the person typed while the model was at work. */
const Queued = z.object({ attachment: z.object({ type: z.literal("queued_command"), prompt: Content }) });

export type Input =
  { type: "message" | "note"; text: string } | { type: "result"; callId: string; text: string; isError: boolean };

export interface Reply {
  kind: "reply";
  model: string;
  blocks: ReplyBlock[];
  requestId?: string;
  stopReason?: string;
  usage?: Usage;
  /** Claude Code wrote it, to say that the request failed. */
  isError: boolean;
}

/** `after` is the step that it goes on from, which is not the one before it once the person has gone back. */
export type Step = { line: number; at: number; after: Step | null } & (
  | Reply
  | { kind: "input"; inputs: Input[] }
  | { kind: "compaction" }
);

/** What Claude Code adds in the person's name. */
const ownWords =
  /^\s*(?:<(?:system-reminder|command-name|local-command-|bash-std|task-notification|ide_)|\[Request interrupted)/;

/** A reply is written as a line for each of its blocks, with results in between. Here it is one step. */
export function stepsOf(lines: Line[], skipped: Map<string, number>): Step[] {
  const isSubagentsOwn = !lines.some(({ record }) => record.type === "user" && record.isSidechain !== true);
  const steps: Step[] = [];
  const replies = new Map<string, Step & Reply>();
  const reached = new Map<unknown, Step | null>([[null, null]]);
  let at = 0;
  let blocks = 0;
  for (const source of lines) {
    const { line, record } = source;
    // A resumed conversation writes some of its records again.
    if (record.uuid && reached.has(record.uuid)) continue;
    blocks += blocksIn(record);
    if (blocks > limits.importedBlocksMax) throw pastLimit(line, limits.importedBlocksMax, "blocks");
    const latest = steps.at(-1) ?? null;
    const parent = reached.get(record.parentUuid);
    const moment = Date.parse(asText(record.timestamp));
    if (moment > at && moment < limits.momentMax) at = moment;
    const place = { line, at, after: latest };
    let isStep = true;

    if (record.isSidechain === true && !isSubagentsOwn) {
      countIn(skipped, "subagent");
      continue;
    }
    if (record.type === "user") {
      const inputs = inputsOf(parseLine(Said, source));
      const goesBack = parent !== undefined && inputs.every(({ type }) => type === "message");
      steps.push({ ...place, ...(goesBack && { after: parent }), kind: "input", inputs });
    } else if (Queued.safeParse(record).success) {
      const message = { content: Queued.parse(record).attachment.prompt };
      steps.push({ ...place, kind: "input", inputs: inputsOf(Said.parse({ message })) });
    } else if (record.type === "assistant") {
      const said = parseLine(Said, source);
      const begun = replies.get(said.message.id ?? "");
      const reply = Object.assign(begun ?? { ...place, at }, replyOf(said, begun), { at });
      if (!begun && (reply.isError || reply.model !== "<synthetic>")) steps.push(reply);
      if (said.message.id) replies.set(said.message.id, reply);
    } else if (record.type === "system" && record.subtype === "compact_boundary") {
      steps.push({ ...place, kind: "compaction" });
    } else {
      isStep = false;
      if (!titleOf(record)) countIn(skipped, record.type);
    }
    if (record.uuid) reached.set(record.uuid, isStep || parent === undefined ? (steps.at(-1) ?? null) : parent);
  }
  if (steps.length > 0) return steps;
  const problem = "starts neither a thread export nor a Claude Code transcript: the file holds no message.";
  throw new ImportError(lines[0]?.line ?? 1, problem);
}

/** Counted ahead of the parsing, which is what takes the time. */
function blocksIn({ message, attachment }: Line["record"]): number {
  const content = Object(message).content ?? Object(attachment).prompt;
  if (!Array.isArray(content)) return content === undefined ? 0 : 1;
  return content.reduce(
    (sum, block) => sum + (Array.isArray(block?.content) ? block.content.length : 0),
    content.length,
  );
}

/** A field that should be a text. `String` would throw on some objects. */
function asText(value: unknown): string {
  return typeof value === "object" || value === undefined ? "" : String(value);
}

export function titleOf({ type, summary, customTitle, aiTitle }: Line["record"]): string | undefined {
  const title = /^(?:summary|custom-title|ai-title)$/.test(type) && (customTitle ?? aiTitle ?? summary);
  return typeof title === "string" ? title : undefined;
}

function inputsOf({ message, isMeta, isCompactSummary }: Said): Input[] {
  return message.content.map((block) => {
    if (block.type === "tool_result") {
      const text = (Content.safeParse(block.content).data ?? []).map(textOf).join("\n");
      return { type: "result", callId: asText(block.tool_use_id), text, isError: block.is_error === true };
    }
    const text = textOf(block);
    return { type: isMeta || isCompactSummary || ownWords.test(text) ? "note" : "message", text };
  });
}

/** An image or a document is only named. */
function textOf({ type, text }: Block): string {
  return type === "text" ? asText(text) : `[${type}]`;
}

function replyOf({ message, requestId, isApiErrorMessage }: Said, begun: Reply | undefined): Reply {
  const { model, content, usage, stop_reason } = message;
  const blocks = begun?.blocks ?? [];
  for (const block of content) blocks.push(replyBlockOf(block));
  const counted = usage && {
    ...{ input: usage.input_tokens, output: Math.max(usage.output_tokens, begun?.usage?.output ?? 0) },
    ...{ cacheRead: usage.cache_read_input_tokens, cacheWrite: usage.cache_creation_input_tokens },
  };
  return {
    ...{ kind: "reply", model: model ?? "unknown", requestId: requestId ?? undefined, isError: isApiErrorMessage },
    ...{ stopReason: stop_reason ?? begun?.stopReason, usage: counted ?? begun?.usage },
    blocks,
  };
}

function replyBlockOf(block: Block): ReplyBlock {
  const native = { format: nativeFormat, block };
  switch (block.type) {
    case "text":
      return { type: "text", text: textOf(block) };
    case "thinking":
      return { type: "reasoning", text: asText(block.thinking), native };
    case "tool_use":
      return { type: "call", id: asText(block.id), name: asText(block.name), input: JSON.stringify(block.input ?? {}) };
    default:
      return { type: "opaque", native };
  }
}
