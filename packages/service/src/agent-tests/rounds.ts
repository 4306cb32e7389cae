import type { Draft } from "@roundtrip/harness";
import { v7 as newId } from "uuid";
import { z } from "zod";
import type { AgentDefinition } from "../agents/lookup";
import { AgentEntry } from "../agents/schema";
import { define, readProviders, requireModel } from "../agents/store";
import { copyThread } from "../forks/copy";
import { replayOf } from "../forks/inheritance";
import { appendToNew } from "../journal/post";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { AgentTest, Thread } from "../platform/generated/client";
import { admit, type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { ModelRef } from "../providers/schema";
import { admitRuns } from "../runs/admission";
import { queueRun } from "../runs/transitions";
import { requireUsableAgent } from "../threads/lookup";
import { AgentRef, testedAgent } from "./lookup";

interface Round {
  roundId: string;
  label: string;
  overrides: Partial<AgentDefinition>;
}

/** Runs each of an agent's tests once, for the caller: under their rules, and on their budget. */
export const runTests = operation({
  access: "member",
  input: AgentRef.extend({
    model: ModelRef.optional().describe("In the place of the agent's, or the draft's."),
    draft: AgentEntry.optional().describe("A definition that has not been saved. Only admins can try one."),
  }),
  output: z.object({ roundId: z.string() }),
  async run(caller, { model, draft, ...input }) {
    const { service, person } = caller;
    const { db } = service;
    const agent = await testedAgent(caller, input.agent);
    if (draft) admit(caller, "admin");
    requireUsableAgent(person, agent);
    await service.queue.requireReachable();
    const providers = await readProviders(service, db);
    if (model) requireModel(providers.models, model, "model");
    const tests = await db.agentTest.findMany({ where: { thread: { agentId: agent.id } }, include: { thread: true } });
    if (tests.length === 0)
      throw new ServiceError(
        "conflict",
        `${agent.name} has no tests. Save one of its runs as a test, in the inspector.`,
      );

    const round: Round = {
      roundId: newId(),
      label: `${draft ? "Draft" : `Version ${agent.version}`}${model ? ` on ${model}` : ""}`,
      overrides: { ...(draft && define(draft, providers)), ...(model && { model }) },
    };
    await db.$transaction(
      async (tx) => {
        for (const test of tests) await startTrial(tx, caller, test, round);
      },
      { timeout: limits.copyTransactionMs },
    );
    await admitRuns(service, person.id);
    return { roundId: round.roundId };
  },
});

async function startTrial(
  tx: Db,
  { person }: Caller,
  test: AgentTest & { thread: Thread },
  { overrides, ...round }: Round,
): Promise<void> {
  const { seq } = await tx.journal.findUniqueOrThrow({ where: { threadId: test.threadId } });
  const source = { threadId: test.threadId, events: await readEvents(tx, test.threadId, 0, seq), at: new Date() };
  const { agentId } = test.thread;
  const data = { kind: "trial", ownerId: person.id, agentId, title: `Test: ${test.name}`, overrides } as const;
  const threadId = await copyThread(tx, source, data, await replayOf(tx, test.thread));
  const drafts: Draft[] = [];
  const runId = await queueRun(tx, (...posted) => drafts.push(...posted), threadId, person, {
    purpose: "variant",
    prompt: test.prompt,
  });
  await appendToNew(tx, threadId, drafts);
  await tx.trial.create({ data: { threadId, testId: test.threadId, runId, ...round } });
}
