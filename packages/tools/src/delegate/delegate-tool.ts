import assert from "node:assert/strict";
import { carried, joinTaints, type Taint, type Tool, type ToolOutput } from "@roundtrip/harness";
import { isUnfinished } from "@roundtrip/harness/views";
import { z } from "zod";
import { nameSome } from "../files/find";
import { limits } from "../limits";
import { counted } from "../text/strings";
import type { Workspace } from "../workspace/workspace";
import { Merge, type Merged } from "./merge";
import type { SubagentReport, SubagentState, Subagents } from "./subagents";

export const delegateName = "delegate";

const Input = z.strictObject({
  tasks: z
    .array(
      z.strictObject({
        title: z
          .string()
          .min(1)
          .max(limits.subagentTitleCharsMax)
          .describe("A few words, for the person to follow by."),
        prompt: z
          .string()
          .regex(/\S/)
          .max(limits.subagentPromptCharsMax)
          .describe("The whole task: what to do, the paths and facts that it needs, and what to report."),
      }),
    )
    .min(1)
    .max(limits.subagentsPerCallMax),
});

const description =
  `Hand up to ${limits.subagentsPerCallMax} independent tasks to subagents, which work at the same time, and get ` +
  "their answers. Use it for work that would fill your context, such as reading many files for a few facts. Put all " +
  "the tasks in one call: separate calls run one after the other. A subagent has your tools, except this one, and a " +
  "copy of the workspace. It knows nothing of this conversation but its pinned messages, and cannot ask questions. " +
  "Its changes to files are merged when all have ended, so give each its own files to write.";

export function delegateTool(subagents: Subagents, workspace: Workspace): Tool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(Input);
  return {
    ...{ name: delegateName, description, inputSchema, effect: "write", timeoutMs: limits.delegateTimeoutMs },
    async run(input, { parent }) {
      assert(parent, "Only a run can delegate");
      const states = await subagents.start(parent, Input.parse(input).tasks);
      const output = unfinished(states) ?? (await gather(states, subagents, workspace));
      return { ...output, subagents: states.map(({ title, threadId, runId }) => ({ title, threadId, runId })) };
    },
  };
}

function unfinished(states: readonly SubagentState[]): ToolOutput | null {
  const paused = states.find(({ status }) => status === "paused");
  if (paused) {
    const share = paused.reason === "usd" || paused.reason === "tokens" ? " That limit is its part of this run's." : "";
    return { unfinished: "paused", text: `The subagent “${paused.title}” has paused. ${paused.message}${share}` };
  }
  return states.some(isUnfinished) ? { unfinished: "waiting", text: "The subagents are at work." } : null;
}

async function gather(
  states: readonly SubagentState[],
  subagents: Subagents,
  workspace: Workspace,
): Promise<ToolOutput> {
  const merge = new Merge(await workspace.list(), await workspace.mounts());
  const spent = { microUsd: 0, tokens: 0 };
  const [facts, answers]: [string[], string[]] = [[], []];
  let relays: Taint | undefined;
  for (const [index, state] of states.entries()) {
    const report = await subagents.collect(state);
    spent.microUsd += report.spent.microUsd;
    spent.tokens += report.spent.tokens;
    relays = joinTaints(relays, report.taint && carried(report.taint, "subagent"));
    const name = `Subagent ${index + 1}, ${JSON.stringify(state.title)}`;
    facts.push(`${name}: ${factsOf(state, report, state.status === "done" ? merge.add(report.changes) : null)}`);
    if (report.answer !== null) answers.push(`## ${name}\n${report.answer}`);
  }
  const done = states.filter(({ status }) => status === "done").length;
  return {
    // The facts come first, so that long answers cannot cut them off.
    text: [facts.join("\n"), ...answers].join("\n\n"),
    summary: done === states.length ? counted(done, "subagent") : `${done} of ${states.length} finished`,
    ...{ isError: done === 0, changes: merge.changes, spent, relays },
  };
}

function factsOf(
  { status, message }: SubagentState,
  { actions, changes }: SubagentReport,
  merged: Merged | null,
): string {
  const sent = (outcome: string): string[] =>
    actions.filter((action) => action.outcome === outcome).map(({ tool }) => tool);
  const [done, unknown] = [sent("done"), sent("unknown")];
  const conflicts = merged?.conflicts.map(({ path, savedAs }) =>
    savedAs ? `"${path}" (its version is at "${savedAs}")` : `"${path}" (it deleted the file)`,
  );
  return [
    status === "done" ? "finished." : `${status === "stopped" ? "was stopped" : "failed"}. ${message ?? ""}`.trim(),
    merged?.taken.length && `It changed ${nameSome(merged.taken)}.`,
    conflicts?.length && `Conflict: these had changed meanwhile, and stay as they were: ${nameSome(conflicts)}.`,
    !merged && changes.length > 0 && "None of its changes to files were kept.",
    done.length > 0 && `Its actions on other systems, which stand: ${nameSome(done)}.`,
    unknown.length > 0 && `Its actions that may or may not have taken effect: ${nameSome(unknown)}. Tell the person.`,
  ]
    .filter(Boolean)
    .join(" ");
}
