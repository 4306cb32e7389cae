import { z } from "zod";
import { audit } from "../audit/record";
import { prose } from "../config/fields";
import { copyThread } from "../forks/copy";
import { replayOf } from "../forks/inheritance";
import { forkPoint, promptOf } from "../forks/point";
import { recordingOf } from "../forks/recording";
import { appendToNew } from "../journal/post";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { storable } from "../platform/packing";
import { currentMask } from "../providers/mask";
import { RunRef, visibleRun } from "../runs/lookup";
import { eraseThreads } from "../threads/erase";
import { isId, subjectOf } from "../threads/lookup";
import { Expectations } from "./expectations";
import { requireTester } from "./lookup";

const TestRef = z.object({ testId: z.string() });

/** The test starts where the run did: with the thread's history up to then, its message and its files. */
export const saveTest = operation({
  access: "member",
  input: RunRef.extend({
    name: prose("A test's name", limits.nameCharsMax).trim().min(1, "The test needs a name."),
    expectations: Expectations.prefault({}),
  }),
  output: TestRef,
  async run(caller, input) {
    const { service, person } = caller;
    const { db } = service;
    const run = await visibleRun(caller, input.runId, "read");
    requireTester(person);
    if (!["done", "stopped", "failed"].includes(run.status))
      throw new ServiceError("conflict", "The run has not ended yet. Save it once it has.");
    const own = (await readEvents(db, run.threadId, run.firstSeq - 1, run.lastSeq)).filter(
      ({ runId }) => runId === run.id,
    );
    const first = own.find((event) => event.type === "request.started" && !event.purpose);
    if (first?.type !== "request.started")
      throw new ServiceError("conflict", "The run asked the model nothing, so there is nothing to test.");
    const point = await forkPoint(caller, run.id, first.request);
    const { agent } = point.thread;
    const mask = await currentMask(service);
    const name = mask(input.name).text;
    const expectations = { ...input.expectations, answer: input.expectations.answer.map((text) => mask(text).text) };
    const inherited = (await replayOf(db, point.thread))?.calls.filter(({ result }) => !result) ?? [];
    const calls = [...inherited, ...(await recordingOf(service, own))];

    return db.$transaction(
      async (tx) => {
        await tx.$executeRaw`SELECT FROM agents WHERE id = ${agent.id}::uuid FOR NO KEY UPDATE`;
        const others = await tx.agentTest.findMany({
          where: { thread: { agentId: agent.id } },
          select: { name: true },
        });
        if (others.some((other) => other.name === name))
          throw new ServiceError("conflict", `${agent.name} already has a test named "${name}". Choose another name.`);
        if (others.length >= limits.testsPerAgentMax)
          throw new ServiceError("too_large", `An agent can have ${limits.testsPerAgentMax} tests. Delete one first.`);

        const data = { kind: "test", ownerId: person.id, agentId: agent.id, title: name } as const;
        const threadId = await copyThread(tx, point, data, { mode: "test", calls });
        const from = { threadId: run.threadId, runId: run.id, request: first.request };
        await appendToNew(tx, threadId, [
          { type: "thread.forked", runId: null, person: person.id, from, replay: "test" },
        ]);
        await tx.agentTest.create({
          data: { threadId, name, prompt: storable(promptOf(point)), expectations, sourceRunId: run.id },
        });
        await audit(tx, person, {
          action: "test.saved",
          subject: subjectOf(point.thread),
          after: { agent: agent.name, test: threadId, run: run.id },
        });
        return { testId: threadId };
      },
      { timeout: limits.copyTransactionMs },
    );
  },
});

/** With all of its trials. */
export const deleteTest = operation({
  access: "member",
  input: TestRef,
  output: TestRef,
  async run({ service, person }, { testId }) {
    requireTester(person);
    const include = { trials: true, thread: { include: { agent: true } } };
    const test = isId(testId) && (await service.db.agentTest.findUnique({ where: { threadId: testId }, include }));
    if (!test) throw new ServiceError("not_found", "There is no such test. It may have been deleted.");
    await eraseThreads(service, [test.threadId, ...test.trials.map(({ threadId }) => threadId)], (tx) =>
      audit(tx, person, { action: "test.deleted", subject: test.thread.agent.name, before: { test: testId } }),
    );
    return { testId };
  },
});
