import { type Frame, RunStatus } from "@roundtrip/harness";
import { z } from "zod";
import { agentDefinition, mayUse, usableAgent } from "../agents/lookup";
import { lockJournal } from "../journal/post";
import { framesTopic, inboxTopic, journalGrew } from "../journal/topics";
import { watch } from "../journal/watch";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { storable } from "../platform/packing";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import { isDemoModel } from "../providers/demo";
import { currentMask } from "../providers/mask";
import { collectBlobs } from "../workspace/blobs";
import { ThreadRef, visibleThread } from "./lookup";

const Created = z.object({ id: z.string() });

export const createThread = operation({
  access: "member",
  input: z.object({ agent: z.string().describe("The agent's name.") }),
  output: Created,
  async run({ service: { db }, person }, input) {
    const agent = await usableAgent(db, person, input.agent);
    const data = { ownerId: person.id, agentId: agent.id, journal: { create: {} } };
    return db.thread.create({ data, select: { id: true } });
  },
});

const Position = z.tuple([z.coerce.date(), z.guid()]);

export const listThreads = operation({
  access: "member",
  input: PageInput.extend({ search: z.string().max(limits.titleCharsMax).optional().describe("Part of a title.") }),
  output: pageOf(
    z.object({
      id: z.string(),
      title: z.string().nullable(),
      agent: z.string(),
      activeAt: z.iso.datetime(),
      run: z.object({ status: RunStatus, reason: z.string().nullable(), requestCount: z.number() }).nullable(),
    }),
  ),
  async run({ service: { db }, person }, { cursor, limit, search }) {
    const after = readCursor(cursor, Position);
    const rows = await db.thread.findMany({
      where: {
        ownerId: person.id,
        // Prisma leaves LIKE's wildcards as they are.
        title: search ? { contains: storable(search).replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } : undefined,
        OR: after ? [{ activeAt: { lt: after[0] } }, { activeAt: after[0], id: { lt: after[1] } }] : undefined,
      },
      orderBy: [{ activeAt: "desc" }, { id: "desc" }],
      take: limit + 1,
      include: {
        agent: { select: { name: true } },
        runs: { orderBy: { ordinal: "desc" }, take: 1, select: { status: true, reason: true, requestCount: true } },
      },
    });
    const threads = rows.map(({ id, title, agent, activeAt, runs }) => ({
      id,
      title,
      agent: agent.name,
      activeAt: activeAt.toISOString(),
      run: runs[0] ?? null,
    }));
    return toPage(threads, limit, ({ activeAt, id }) => [activeAt, id]);
  },
});

export const getThread = operation({
  access: "member",
  input: ThreadRef,
  output: z.object({
    id: z.string(),
    title: z.string().nullable(),
    agent: z.object({
      name: z.string(),
      version: z.number(),
      model: z.string(),
      isDemo: z.boolean(),
      usable: z.boolean(),
    }),
  }),
  async run(caller, { threadId }) {
    const { id, title, agent } = await visibleThread(caller, threadId, "read");
    const { model } = await agentDefinition(caller.service.db, agent.id, agent.version);
    const usable = mayUse(caller.person, agent);
    return {
      id,
      title,
      agent: { name: agent.name, version: agent.version, model, isDemo: isDemoModel(model), usable },
    };
  },
});

export const renameThread = operation({
  access: "member",
  input: ThreadRef.extend({
    title: z
      .string()
      .trim()
      .min(1, "The title is empty.")
      .max(limits.titleCharsMax, `A title can have at most ${limits.titleCharsMax} characters.`),
  }),
  output: Created.extend({ title: z.string() }),
  async run(caller, input) {
    const { id } = await visibleThread(caller, input.threadId, "own");
    const title = storable((await currentMask(caller.service))(input.title).text);
    await caller.service.db.thread.updateMany({ where: { id }, data: { title } });
    return { id, title };
  },
});

/** A worker that is driving the thread finds its next commit refused, and drops the work. */
export const deleteThread = operation({
  access: "member",
  input: ThreadRef,
  output: Created,
  async run(caller, { threadId }) {
    const { db, bus } = caller.service;
    const { id } = await visibleThread(caller, threadId, "own");
    await db.$transaction(async (tx) => {
      await lockJournal(tx, id);
      // Waits for an upload that is saving its content, so that its reference is among those read next.
      await tx.$executeRaw`SELECT FROM threads WHERE id = ${id}::uuid FOR UPDATE`;
      const blobs = await tx.threadBlob.findMany({ where: { threadId: id }, select: { sha256: true } });
      await tx.thread.delete({ where: { id } });
      await collectBlobs(
        tx,
        blobs.map(({ sha256 }) => sha256),
      );
    });
    await Promise.all([inboxTopic(id), framesTopic(id)].map((topic) => bus.publish(topic, journalGrew)));
    return { id };
  },
});

export const watchThread = operation({
  access: "member",
  input: ThreadRef.extend({ after: z.int32().nonnegative().default(0) }),
  async run(caller, { threadId, after }) {
    const { id } = await visibleThread(caller, threadId, "read");
    return (signal: AbortSignal): AsyncIterable<Frame[]> => watch(caller.service, id, after, signal);
  },
});
