import { enclose, type RunLimits } from "@roundtrip/harness";
import { z } from "zod";
import type { Run } from "../platform/generated/client";
import { unpackJson } from "../platform/packing";

/** What a subagent takes over from its parent. */
export const Brief = z.object({
  title: z.string(),
  /** Its place among the subagents of its call, and how many they are. */
  place: z.int(),
  siblings: z.int(),
  /** What the parent had used of its limits. */
  used: z.object({ microUsd: z.number(), tokens: z.number() }),
  pins: z.array(z.string()),
});
export type Brief = z.infer<typeof Brief>;

export function briefOf({ brief }: Pick<Run, "brief">): Brief | null {
  return brief && Brief.parse(unpackJson(brief));
}

/** Subagents spend at the same time, so each gets an equal part of what is left, and together they cannot pass it. */
export function shareOf({ usd, tokens, ...counts }: RunLimits, { used, siblings }: Brief): RunLimits {
  const part = (limit: number, spent: number): number => Math.floor(Math.max(0, limit - spent) / siblings);
  return {
    ...counts,
    usd: usd === undefined ? undefined : part(usd * 1e6, used.microUsd) / 1e6,
    tokens: tokens === undefined ? undefined : part(tokens, used.tokens),
  };
}

export function aboutBeingSubagent({ pins }: Brief): string {
  const role =
    "You are a subagent. Your task comes from another agent, which reads only your last reply, so put there all " +
    "that it needs. Nobody can answer a question. You work on a copy of the files, which is merged when you finish.";
  return pins.length > 0 ? `${role}\n\n${aboutPins(pins)}` : role;
}

export function aboutPins(pins: readonly string[]): string {
  const lead = "People pinned these messages in the conversation that your task comes from, and they hold for you too:";
  return [lead, ...pins.map((pin) => enclose("pinned", pin))].join("\n");
}
