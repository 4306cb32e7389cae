import type { Draft, Edit, Mask } from "@roundtrip/harness";
import { startOf } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { type AgentDefinition, overridesOf } from "../agents/lookup";
import { audit } from "../audit/record";
import { figure, prose } from "../config/fields";
import { requireFit } from "../context/fit";
import { appendToNew } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { agentMask, heldCredentials } from "../providers/mask";
import { ModelRef } from "../providers/schema";
import { admitRuns } from "../runs/admission";
import { RunRef, visibleRun } from "../runs/lookup";
import { queueRun } from "../runs/transitions";
import { requireUsableAgent, subjectOf } from "../threads/lookup";
import { copyThread } from "./copy";
import { claimBlobs } from "./files";
import { type Replay, replayOf } from "./inheritance";
import { lineageOf } from "./lineage";
import { settleModel, startOfFork } from "./model";
import { type ForkPoint, forkPoint, promptOf } from "./point";
import { recordingOf } from "./recording";
import { adoptedBy } from "./subagent";

const ForkRef = RunRef.extend({
  request: z
    .int("Say which request to fork from, as its number in the run.")
    .describe("Its number in the run, from 1."),
});

const ForkInput = ForkRef.extend({
  results: z
    .record(
      z.string().max(limits.callIdCharsMax),
      z
        .string("Each result must be text.")
        .regex(/\S/, "A result cannot be empty.")
        .max(limits.replacementCharsMax, `A result can have at most ${figure(limits.replacementCharsMax)} characters.`),
    )
    .refine(
      (results) => Object.keys(results).length <= limits.forkResultsMax,
      `A fork can replace ${limits.forkResultsMax} results.`,
    )
    .optional()
    .describe("By call id, the text that takes the place of each result."),
  prompt: z
    .string()
    .regex(/\S/, "The message is empty.")
    .max(
      limits.messageCharsMax,
      `A message can have at most ${figure(limits.messageCharsMax)} characters. Attach it as a file instead.`,
    )
    .optional()
    .describe("Takes the place of the message."),
  message: z
    .int()
    .optional()
    .describe("The `seq` of the message that `prompt` is for. By default the request's latest."),
  instructions: prose("Instructions", limits.instructionsCharsMax)
    .optional()
    .describe("In the place of the agent's own."),
  model: ModelRef.optional(),
});
type ForkInput = z.output<typeof ForkInput>;

/** Whoever can read a run can fork it. The fork is theirs: it acts with their permissions, and spends their budget. */
export const forkRun = operation({
  access: "member",
  input: ForkInput,
  output: z.object({ threadId: z.string(), runId: z.string() }),
  async run(caller, input) {
    const { service, person } = caller;
    const { db } = service;
    const point = await forkPoint(caller, input.runId, input.request);
    const { thread } = point;
    requireUsableAgent(person, thread.agent);
    await service.queue.requireReachable();

    const { id: parentRunId, agentVersion } = await visibleRun(caller, input.runId, "read");
    const start = await startOfFork(caller, point, agentVersion);
    const { definition } = start;
    const mask = agentMask(await heldCredentials(service), definition);
    const { override, ...pick } = await settleModel(caller, start, input.model && mask(input.model).text);
    const changed: Partial<AgentDefinition> = {
      ...(override && { model: override }),
      ...(input.instructions !== undefined && { instructions: mask(input.instructions).text }),
    };
    const edits = editsOf(point, input, mask);
    if (input.prompt)
      await requireFit(
        caller,
        thread,
        { ...definition, ...changed, model: input.model ?? definition.model },
        input.prompt,
      );
    const replay = await replayFor(caller, point);
    const adopted = await adoptedBy(service, thread, changed.instructions ?? definition.instructions);

    const made = await db.$transaction(
      async (tx) => {
        const threadId = await copyThread(
          tx,
          point,
          {
            kind: "fork",
            ownerId: person.id,
            agentId: thread.agentId,
            title: titleOfFork(thread.title),
            overrides: { ...overridesOf(thread), ...changed, ...adopted.overrides },
            lineageId: lineageOf(thread),
            ...pick,
          },
          replay,
        );
        await claimBlobs(tx, threadId, adopted.files);
        const from = { threadId: thread.id, runId: parentRunId, request: input.request };
        const by = { runId: null, person: person.id };
        const drafts: Draft[] = [
          { type: "thread.forked", ...by, from, replay: replay?.mode },
          ...adopted.files.map((file): Draft => ({ type: "instructions.accepted", ...by, ...file })),
          ...edits.map((edit): Draft => ({ type: "context.edited", ...by, edit })),
        ];
        const runId = await queueRun(tx, (...posted) => drafts.push(...posted), threadId, person, {
          purpose: input.instructions === undefined ? "fork" : "variant",
          prompt: input.prompt ? startOf(mask(input.prompt).text) : promptOf(point),
        });
        await tx.run.update({ where: { id: runId }, data: { agentVersion } });
        await appendToNew(tx, threadId, drafts);
        const after = { run: parentRunId, request: input.request, fork: threadId, by: thread.standing.by };
        await audit(tx, person, { action: "thread.forked", subject: subjectOf(thread), after });
        return { threadId, runId };
      },
      { timeout: limits.copyTransactionMs },
    );
    await admitRuns(service, person.id);
    return made;
  },
});

/** What a fork from this request could change, for a form to start from. */
export const getForkOptions = operation({
  access: "member",
  input: ForkRef,
  output: z.object({
    model: z.string(),
    models: z.array(z.string()),
    instructions: z.string(),
    prompt: z.string().nullable(),
    results: z.array(z.object({ callId: z.string(), tool: z.string(), text: z.string() })),
    isReplay: z.boolean().describe("Calls to other systems would get their recorded results."),
  }),
  async run(caller, { runId, request }) {
    const { db } = caller.service;
    const point = await forkPoint(caller, runId, request);
    const { desk, thread } = point;
    requireUsableAgent(caller.person, thread.agent);
    const { agentVersion } = await visibleRun(caller, runId, "read");
    const { definition, choices } = await startOfFork(caller, point, agentVersion);
    const { model, instructions } = definition;
    const results = desk
      .parts()
      .filter(({ kind }) => kind === "result")
      .slice(-limits.forkResultsMax);
    return {
      model,
      instructions,
      models: [...new Set([model, ...choices])],
      prompt: desk.message(desk.latestMessage ?? 0) ?? null,
      results: results.map(({ id, tools: [tool = ""], text }) => ({
        callId: id.slice(id.indexOf(":") + 1),
        tool,
        text,
      })),
      isReplay: thread.standing.level === "read" || (await replayOf(db, thread)) !== undefined,
    };
  },
});

function editsOf(
  { desk }: ForkPoint,
  { request, results = {}, prompt, message = desk.latestMessage }: ForkInput,
  mask: Mask,
): Edit[] {
  const edits = Object.entries(results).map(([callId, text]): Edit => {
    if (desk.hasResult(callId)) return { kind: "replace", callId, text: mask(text).text, invented: true };
    throw new ServiceError(
      "invalid_input",
      `Request ${request} holds no result of a call ${JSON.stringify(mask(callId).text)}. A result first appears in the request after the one that made its call.`,
    );
  });
  if (prompt === undefined) return edits;
  if (message === undefined || !desk.holdsMessage(message)) {
    throw new ServiceError("invalid_input", `Request ${request} holds no such message, so there is none to change.`);
  }
  return [...edits, { kind: "reword", message, text: mask(prompt).text }];
}

/** Someone who could not have acted in the thread replays it, and so does every fork of a replay. */
async function replayFor({ service }: Caller, { thread, later }: ForkPoint): Promise<Replay | undefined> {
  const inherited = await replayOf(service.db, thread);
  if (thread.standing.level !== "read" && !inherited) return undefined;
  const own = await recordingOf(
    service,
    later.filter((event) => event.type !== "call.ended" || !event.replayed),
  );
  return { mode: "review", calls: [...(inherited?.calls ?? []), ...own] };
}

function titleOfFork(title: string | null): string {
  const suffix = " (fork)";
  const stem = (title ?? "Thread").replace(/ \(fork\)$/, "");
  return stem.slice(0, limits.titleCharsMax - suffix.length).toWellFormed() + suffix;
}
