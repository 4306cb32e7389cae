import { z } from "zod";
import { agentDefinition, mayUse, usableAgent } from "../agents/lookup";
import { audit } from "../audit/record";
import { ImportSource, sourceOf } from "../exchange/source";
import { lockJournal } from "../journal/post";
import { framesTopic, inboxTopic, journalGrew } from "../journal/topics";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { storable } from "../platform/packing";
import { isDemoModel } from "../providers/demo";
import { currentMask } from "../providers/mask";
import { collectBlobs } from "../workspace/blobs";
import { subjectOf, ThreadRef, visibleThread } from "./lookup";
import { Shares, sharesOf } from "./shares";
import { Standing } from "./standing";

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
      isRestricted: z.boolean().describe("Whether it is open only to some groups."),
    }),
    owner: z.string(),
    imported: ImportSource.nullable().describe("Where it came from, if it was imported and so can only be read."),
    standing: Standing.describe("What you may do here, and what lets you in."),
    shares: Shares,
    authors: z
      .array(z.object({ id: z.string(), email: z.string() }))
      .describe("The owner, and everyone with a run here."),
  }),
  async run(caller, { threadId }) {
    const { db } = caller.service;
    const thread = await visibleThread(caller, threadId, "read");
    const { id, title, agent, ownerId, owner, standing } = thread;
    const [{ model }, shares, runners] = await Promise.all([
      agentDefinition(db, agent.id, agent.version),
      sharesOf(db, id),
      db.run.groupBy({ by: ["personId"], where: { threadId: id } }),
    ]);
    const authors = await db.user.findMany({
      where: { id: { in: [ownerId, ...runners.map(({ personId }) => personId)] } },
      select: { id: true, email: true },
    });
    const isRestricted = agent.groups.length > 0;
    const usable = mayUse(caller.person, agent);
    return {
      id,
      title,
      agent: { name: agent.name, version: agent.version, model, isDemo: isDemoModel(model), usable, isRestricted },
      owner: owner.email,
      imported: sourceOf(thread),
      standing,
      shares,
      authors,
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
    const thread = await visibleThread(caller, threadId, "own");
    const { id } = thread;
    await db.$transaction(async (tx) => {
      await lockJournal(tx, id);
      // Waits for an upload that is saving its content, so that its reference is among those read next.
      await tx.$executeRaw`SELECT FROM threads WHERE id = ${id}::uuid FOR UPDATE`;
      const blobs = await tx.threadBlob.findMany({ where: { threadId: id }, select: { sha256: true } });
      const before = { agent: thread.agent.name, runs: await tx.run.count({ where: { threadId: id } }) };
      await audit(tx, caller.person, { action: "thread.deleted", subject: subjectOf(thread), before });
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
