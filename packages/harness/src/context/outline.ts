// The context as people see it and edit it.
import { toolOf } from "../journal/blocks";
import type { Edit } from "../journal/edits";
import type { JournalEvent } from "../journal/events";
import { limits } from "../limits";
import { fold } from "../loop/fold";
import type { ThreadState } from "../loop/state";
import { arrange } from "./arrange";
import { planCompaction } from "./compaction";
import type { Item } from "./history";
import { estimateTokens, weightOfItem, weightOfItems, weightOfResult, weightOfSetup, weightOfText } from "./size";

export interface OutlinePart {
  /** The item's id. For a result, its call's id follows after a colon. */
  id: string;
  /** `gap` stands for what was dropped or cleared, and `added` is a person's note. */
  kind: "message" | "added" | "note" | "summary" | "gap" | "reply" | "result";
  text: string;
  tokens: number;
  /** A reply's tools, or a result's one. */
  tools: string[];
  isPinned: boolean;
  /** The edit or the compaction that made it what it is, and that can be taken back. */
  edit: number | null;
}

export interface Outline {
  toolsTokens: number;
  parts: OutlinePart[];
  canCompact: boolean;
}

/** A thread's context after these events. Its sizes are estimates. */
export class ContextDesk {
  private readonly thread: ThreadState;
  private readonly items: Item[];

  constructor(events: Iterable<JournalEvent>) {
    this.thread = fold(events);
    this.items = arrange(this.thread.history, this.thread.unsent);
  }

  outline(contextTokens: number): Outline {
    const { setup, gauge, history, goal } = this.thread;
    const weight = (setup ? weightOfSetup(setup) : 0) + weightOfItems(this.items);
    const tokensPerWeight = weight && estimateTokens(weight, gauge) / weight;
    const tokensOf = (partWeight: number): number => Math.round(partWeight * tokensPerWeight);
    const fit = { room: contextTokens * limits.bytesPerTokenTypical, needed: new Set([...history.pins, ...goal]) };
    return {
      toolsTokens: setup?.tools.length ? tokensOf(weightOfText(JSON.stringify(setup.tools))) : 0,
      parts: this.items.flatMap((item) => this.partsOf(item, tokensOf)),
      canCompact: planCompaction(this.items, { ...fit, summary: "always" }) !== null,
    };
  }

  /** The text of a person's message, also if the context no longer holds it, or does not yet. */
  message(id: number): string | undefined {
    const { history, unsent, runs } = this.thread;
    const found = [...this.items, ...history.items, ...unsent, ...runs.flatMap(({ held }) => held)].find(
      (item) => item.id === id,
    );
    return found?.kind === "message" ? found.text : undefined;
  }

  get pins(): number[] {
    return [...this.thread.history.pins];
  }

  /** The latest message that the context holds. */
  get latestMessage(): number | undefined {
    return this.items.findLast(({ kind }) => kind === "message")?.id;
  }

  /** Without their sizes. */
  parts(): OutlinePart[] {
    return this.items.flatMap((item) => this.partsOf(item, () => 0));
  }

  holdsMessage(id: number): boolean {
    return this.items.some((item) => item.kind === "message" && item.id === id);
  }

  hasResult(callId: string): boolean {
    return this.items.some(
      (item) => item.kind === "exchange" && item.calls.some(({ block, result }) => result && block.id === callId),
    );
  }

  stands(edit: number): boolean {
    return this.thread.history.edits.has(edit);
  }

  /** Null if there is nothing to clear. */
  clearing(): Edit | null {
    const { history, unsent } = this.thread;
    const last = unsent.at(-1) ?? history.items.at(-1);
    const shown = this.items.at(-1);
    return last && !(shown?.kind === "note" && shown.topic === "cleared") ? { kind: "clear", through: last.id } : null;
  }

  /** The edit that drops these parts and those between them, or why there is none. */
  dropping(fromPart: string, toPart: string, note: string): Edit | "unknown" | "unfinished" | "pinned" {
    const parts = this.items.flatMap((item) => this.partsOf(item, Number).map(({ id }) => ({ id, item })));
    const ends = [fromPart, toPart].map((wanted) => parts.findIndex(({ id }) => id === wanted));
    const [start, end] = [Math.min(...ends), Math.max(...ends)];
    if (start < 0) return "unknown";
    const chosen = [...new Set(parts.slice(start, end + 1).map(({ item }) => item))];
    const own = chosen.filter(
      (item) => !this.thread.history.pins.has(item.id) && (item.kind !== "note" || item.through === undefined),
    );
    const [first, last] = [own[0], own.at(-1)];
    if (!first || !last) return "pinned";
    if (last.kind === "exchange" && last.calls.some(({ result }) => !result)) return "unfinished";
    const isWidened = parts[start - 1]?.item === first || parts[end + 1]?.item === last;
    return { kind: "drop", from: first.id, to: last.id, note, widened: isWidened || undefined };
  }

  private partsOf(item: Item, tokensOf: (weight: number) => number): OutlinePart[] {
    const { pins, edits } = this.thread.history;
    const part = {
      id: `${item.id}`,
      tokens: tokensOf(weightOfItem(item)),
      tools: [],
      isPinned: pins.has(item.id),
      edit: null,
    };
    if (item.kind === "message") return [{ ...part, kind: "message", text: item.text }];
    if (item.kind === "note") {
      const edit = edits.get(item.id);
      if (!edit) return [{ ...part, kind: "note", text: item.text.replace(/^<harness>|<\/harness>$/g, "") }];
      if (edit.kind === "note") return [{ ...part, kind: "added", text: edit.text, edit: item.id }];
      if (edit.kind === "compaction")
        return [{ ...part, kind: "summary", text: edit.summary?.text ?? "", edit: item.id }];
      return [
        {
          ...part,
          kind: "gap",
          text: edit.kind === "drop" ? edit.note : "The conversation was cleared.",
          edit: item.id,
        },
      ];
    }
    const results = item.calls
      .filter(({ result }) => result)
      .map(
        (call): OutlinePart => ({
          ...{ ...part, id: `${item.id}:${call.block.id}`, kind: "result", text: call.result?.text ?? "" },
          ...{ tokens: tokensOf(weightOfResult(call)), tools: [toolOf(call.block)], edit: call.replacedBy ?? null },
        }),
      );
    const words = item.blocks.flatMap((block) =>
      block.type === "text" ? block.text : block.type === "call" ? block.input : [],
    );
    const tokens = tokensOf(weightOfItem({ ...item, calls: [] }));
    return [
      { ...part, kind: "reply", text: words.join("\n"), tokens, tools: item.calls.map(({ block }) => toolOf(block)) },
      ...results,
    ];
  }
}
