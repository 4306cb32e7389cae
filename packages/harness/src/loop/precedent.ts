// What has happened outside this thread, and bears on its calls.
import { z } from "zod";
import type { Verdict } from "../journal/values";
import { callFingerprint } from "../tools/arguments";
import { ruleNameOf, type Tool } from "../tools/tool";
import type { CallState, ThreadState } from "./state";

export const RecordedCall = z.object({
  /** As the model knows the tool. */
  name: z.string(),
  input: z.string(),
  /** Absent for a call within the workspace, which is on record because someone approved it. */
  result: z.object({ text: z.string(), isError: z.boolean(), summary: z.string().optional() }).optional(),
});
export type RecordedCall = z.infer<typeof RecordedCall>;

export interface Precedent {
  /** By the names that rules use: tools that this thread's forks, or the threads that it comes from, have acted with. */
  acted?: readonly string[];
  /** Tools that this thread's parent or a subagent has acted with, where the outcome is unknown or was never reported. */
  doubted?: readonly string[];
  /** In a `review`, a call to another system that has no recorded result asks. In a `test`, nobody is ever asked. */
  replay?: { mode: "review" | "test"; calls: readonly RecordedCall[] };
}

/** The ask that a call is due even where the rules allow it. */
export function cautionFor({ acted, doubted, replay }: Precedent, tool: Tool): Verdict | undefined {
  const ask = (reason: string): Verdict => ({ effect: "ask", rule: null, reason });
  if (tool.effect === "outside" && acted?.includes(ruleNameOf(tool))) {
    return ask(
      "Such a call has already been made in the original of this conversation, or in a fork of it. This one would come on top.",
    );
  }
  if (doubted?.includes(ruleNameOf(tool)))
    return ask("Another agent has made such a call for the same work, and this one has not heard how it ended.");
  if (replay && tool.external)
    return ask("This call has no recorded result, so it would really reach the other system.");
  return undefined;
}

/** The tool that answers a call from the record, if one does. Nothing leaves, so it is no outside action. */
export function standInFor(
  { replay }: Precedent,
  { replayed }: ThreadState,
  tool: Tool,
  { block }: CallState,
): Tool | undefined {
  if (!replay || !tool.external) return undefined;
  const fingerprint = callFingerprint(block);
  const results = replay.calls.flatMap((call) => (callFingerprint(call) === fingerprint && call.result) || []);
  // A look can be had any number of times. An action that is made once more than before is a new one.
  const result = results[replayed.get(fingerprint) ?? 0] ?? (tool.effect === "read" ? results.at(-1) : undefined);
  if (result) return { ...tool, effect: "read", run: async () => ({ ...result, replayed: true }) };
  return replay.mode === "test"
    ? { ...tool, effect: "read", untrusted: false, run: async () => unrecorded }
    : undefined;
}

const unrecorded = {
  isError: true,
  text: "This is a test run, which reaches no other system, and no result is on record for a call with these arguments.",
  summary: "Not on record",
};

/** What becomes of an ask that nobody is there to answer: it gets the answer that it had in the recorded run. */
export function answerInTest({ replay }: Precedent, { block }: CallState, asked: Verdict): Verdict | undefined {
  if (replay?.mode !== "test") return undefined;
  return replay.calls.some((call) => callFingerprint(call) === callFingerprint(block))
    ? { ...asked, effect: "allow", reason: "The same call was approved in the run that this test was saved from." }
    : { ...asked, effect: "deny", reason: "It needs an approval, and nobody is asked in a test." };
}
