import { arrange, summaryText } from "../context/arrange";
import { type CompactionPlan, type Fit, keptAmong, planCompaction } from "../context/compaction";
import { type AnsweredCall, type Item, isPersons } from "../context/history";
import { weightOf } from "../context/images";
import { lostInstructions } from "../context/lost-instructions";
import { estimateTokens, weightOfItems, weightOfResult, weightOfSetup, weightOfText } from "../context/size";
import { summaryRequest, transcriptOf } from "../context/summary";
import { keepStart } from "../context/words";
import { textOf } from "../journal/blocks";
import type { Compaction, Summary } from "../journal/edits";
import { asTold } from "../journal/frame";
import { joinTaints, type Taint } from "../journal/taint";
import { limits } from "../limits";
import { amountInWords } from "../money/words";
import type { Replied } from "../providers/model";
import type { FileWrite } from "../tools/tool";
import { type NextRequest, requestFor } from "./body";
import type { Ending } from "./next-move";
import { type Made, makeRequest } from "./request";
import { asChange } from "./results";
import { type RunState, summaryProblemOf } from "./state";
import type { Step } from "./step";

/** A compaction that is due, with the sizes that it was planned by. */
export interface Due extends CompactionPlan {
  cause: Compaction["cause"];
  items: Item[];
  needed: Set<number>;
  /** In weight, as `planCompaction` takes it. */
  room: number;
  /** Of the next request as it would be. */
  tokens: number;
  tokensPerWeight: number;
  /** The share of its window that a request for a summary can count on. */
  trust: number;
}

/**
 * Null while the next request has room, or if nothing worthwhile can be done about it. `stuck`: it will not fit without
 * a summary, and the one that was just asked for did not come.
 */
export function dueCompaction({ thread, run, model }: Step, next: NextRequest): Due | "stuck" | null {
  const weight = weightOf(next.on(model));
  const tokens = Math.max(1, estimateTokens(weight, thread.gauge));
  const tokensPerWeight = tokens / weight;
  const head = weightOfSetup(next.context);
  // A refusal shows that the window is smaller than it is said to be, or the text denser than it seemed.
  const window = Math.min(model.contextTokens / tokensPerWeight, run.mustCompact === "refused" ? weight : Infinity);
  const room = window - head;
  if (room <= 0 || (!run.mustCompact && weight - head < room * limits.compactAtShare)) return null;

  const items = arrange(thread.history, thread.unsent);
  const needed = new Set([...thread.history.pins, ...thread.goal]);
  const isFull = weight >= window * limits.fullShare;
  const plan = planCompaction(items, { room, needed, summary: summaryWish(run, isFull) });
  if (!plan) return isFull && summaryProblemOf(run) ? "stuck" : null;
  const trust = Math.min(1, (window * tokensPerWeight) / model.contextTokens) * limits.refusedShare ** run.refusals;
  return { ...plan, cause: run.mustCompact ?? "filling", items, needed, room, tokens, tokensPerWeight, trust };
}

/** After a summary has failed, the run does without one for a while, if it can. */
function summaryWish(run: RunState, isFull: boolean): Fit["summary"] {
  const { mustCompact, failedSummary, requestCount } = run;
  if (summaryProblemOf(run)) return "never";
  if (mustCompact === "asked") return "always";
  if (mustCompact || (isFull && failedSummary !== null)) return "needed";
  return failedSummary !== null && requestCount < failedSummary + limits.requestsAfterFailedSummary
    ? "never"
    : "worthwhile";
}

/** Changes nothing unless it can do all that was planned. */
export async function compact(step: Step, due: Due): Promise<Made> {
  if (due.old.length === 0) {
    record(step, due);
    await step.writer.commit([]);
    return { kind: "over" };
  }
  const { next, covered } = requestForSummary(step, due);
  const made = await makeRequest(step, next);
  const text = made.kind === "replied" && usableText(made.reply, due, covered);
  if (text) record(step, due, { text, covered });
  return made;
}

/** On the cheaper model, if that can read all of it. */
function requestForSummary(step: Step, due: Due): { next: NextRequest; covered: Item[] } {
  const { thread, model, cheaperModel } = step;
  const { old, items, room, tokensPerWeight, trust } = due;
  const words = Math.round(room * tokensPerWeight * limits.summaryShare);
  const commission = {
    instructions: thread.setup?.instructions ?? "",
    pins: items
      .filter(isPersons)
      .filter(({ id }) => thread.history.pins.has(id))
      .map(({ text }) => text),
    wordsMax: Math.min(limits.summaryWordsMax, Math.max(limits.summaryWordsMin, words)),
  };
  const on = ({ contextTokens }: typeof model): ReturnType<typeof summaryRequest> =>
    summaryRequest(old, {
      ...commission,
      weightMax: (contextTokens * trust * limits.summaryRequestShare) / tokensPerWeight,
    });
  const cheaper = cheaperModel && step.run.failedSummary === null ? { model: cheaperModel, ...on(cheaperModel) } : null;
  const { model: writer, context, covered } = cheaper?.isWhole ? cheaper : { model, ...on(model) };
  return { next: { ...requestFor(context, writer), purpose: "summary" }, covered };
}

function usableText({ stop, blocks }: Replied, { cause }: Due, covered: readonly Item[]): string | null {
  const text = textOf(blocks).trim();
  const isShorter = cause === "asked" || weightOfText(text) < weightOfItems(covered);
  return stop === "end" && isShorter ? text : null;
}

/** Keeps a text in the workspace, and gives its path. */
type Save = (name: string, text: string, taint: Taint | undefined) => string | undefined;

function record(step: Step, due: Due, written?: { text: string; covered: Item[] }): void {
  const { run, writer, overflow } = step;
  const writes: FileWrite[] = [];
  const untrustedFiles: Compaction["untrustedFiles"] = [];
  const save: Save = (name, text, taint) => {
    const change = overflow?.(name, text, 0).change;
    if (change) writes.push(change);
    if (change && taint) untrustedFiles.push({ path: change.path, taint: joinTaints(undefined, taint) });
    return change?.path;
  };

  const abstracts = due.large.map((call) => ({ callId: call.block.id, text: abstractOf(call, save) }));
  const summary =
    written && summaryOf(step, due, written, save("history", transcriptOf(written.covered), step.thread.taint));
  const gone = written?.covered.filter(({ id }) => !due.needed.has(id) && !summary?.kept.includes(id)) ?? [];
  const added = [...abstracts.map(({ text }) => text), ...(summary ? [summaryText(summary)] : [])].map(weightOfText);
  const change = [...added, ...due.large.map((call) => -weightOfResult(call)), -weightOfItems(gone)].reduce(
    (sum, weight) => sum + weight,
  );
  const after = weightOfSetup(step.thread.setup ?? { instructions: "", tools: [] }) + weightOfItems(due.items) + change;

  if (writes.length > 0) {
    writer.record({ type: "files.changed", runId: run.id, changes: writes.map(asChange) }, { kind: "files", writes });
  }
  writer.record({
    ...{ type: "context.compacted", runId: run.id, cause: due.cause, abstracts, summary },
    ...(untrustedFiles.length > 0 && { untrustedFiles }),
    ...{ tokensBefore: due.tokens, tokensAfter: Math.round(after * due.tokensPerWeight) },
  });
}

function abstractOf({ block, result }: AnsweredCall, save: Save): string {
  const { text = "", images = [], untrusted } = result ?? {};
  const path = save(block.id, text, untrusted);
  const advice = path ? `Call read_file with path "${path}" to read it again.` : "The rest is no longer at hand.";
  const pictures = images.length > 0 ? " Its pictures are no longer shown." : "";
  const start = keepStart(text, limits.abstractChars);
  return `${asTold({ text: start, untrusted })}\n[Shortened to save room: this is the start of ${text.length} characters. ${advice}${pictures}]`;
}

function summaryOf(
  { thread }: Step,
  { items, needed, room }: Due,
  { text, covered }: { text: string; covered: Item[] },
  path: string | undefined,
): Summary {
  const { pins } = thread.history;
  const kept = keptAmong(covered, needed, room);
  const gone = covered.filter(isPersons).filter(({ id }) => !kept.includes(id) && !pins.has(id));
  const remaining = items.filter(isPersons).filter((item) => !gone.includes(item));
  const last = covered.at(-1);
  return {
    ...{ through: (last?.kind === "note" && last.through) || (last?.id ?? 0), text, path },
    untrusted: thread.taint && true,
    kept: kept.filter((id) => !pins.has(id) || thread.goal.includes(id)),
    leftOut: { exchanges: covered.filter(({ kind }) => kind === "exchange").length, messages: gone.length },
    lost: lostInstructions(gone, [text, ...remaining.map((item) => item.text)].join("\n")),
  };
}

/** For a request that the provider refused, and that no compaction can shrink. */
export function tooLong({ run, model }: Step, { context }: NextRequest): Ending {
  const head = estimateTokens(weightOfSetup(context), null);
  const said =
    run.latest?.status === "failed" ? run.latest.failure.message : "The conversation is too long for this model.";
  const message =
    head > model.contextTokens / 2
      ? `The instructions and tools alone come to about ${amountInWords(head, "tokens")}, and the model's window has ${amountInWords(model.contextTokens, "tokens")}. Context lists them by size. Shorten them, or use a larger model.`
      : said;
  return { status: "failed", reason: "context", message };
}
