import { Effort } from "@roundtrip/harness";
import { z } from "zod";
import { agentDefinition, mayUse, threadDefinition, usableAgent } from "../agents/lookup";
import { Choices, choicesFor, ModelPick, settlePick } from "../agents/models";
import { audit } from "../audit/record";
import { ImportSource, sourceOf } from "../exchange/source";
import { readEventsOfType } from "../journal/read";
import { limits } from "../limits";
import { ThreadKind } from "../platform/generated/enums";
import { operation } from "../platform/operation";
import { storable } from "../platform/packing";
import { isDemoModel } from "../providers/demo";
import { currentMask } from "../providers/mask";
import { availableModels } from "../providers/models";
import { eraseThreads } from "./erase";
import { subjectOf, ThreadRef, visibleThread } from "./lookup";
import { Shares, sharesOf } from "./shares";
import { Standing } from "./standing";

const Created = z.object({ id: z.string() });

export const createThread = operation({
  access: "member",
  input: ModelPick.extend({ agent: z.string().describe("The agent's name.") }),
  output: Created,
  async run({ service: { db }, person }, input) {
    const agent = await usableAgent(db, person, input.agent);
    const [definition, models] = await Promise.all([agentDefinition(db, agent.id, agent.version), availableModels(db)]);
    const data = {
      ownerId: person.id,
      agentId: agent.id,
      ...settlePick(person, definition, models, input),
      journal: { create: {} },
    };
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
      model: z.string().describe("The one that the thread is on."),
      effort: Effort.nullable(),
      choices: Choices,
      isDemo: z.boolean(),
      usable: z.boolean(),
      isRestricted: z.boolean().describe("Whether it is open only to some groups."),
    }),
    owner: z.string(),
    kind: z.enum(ThreadKind).describe("Only a chat and a fork can be written in."),
    parentId: z.string().nullable().describe("For a subagent, the thread that it works for."),
    imported: ImportSource.nullable().describe("Where it came from, if it was imported and so can only be read."),
    standing: Standing.describe("What you may do here, and what lets you in."),
    shares: Shares,
    authors: z
      .array(z.object({ id: z.string(), email: z.string() }))
      .describe("The owner, and everyone with a run or an edit here."),
  }),
  async run(caller, { threadId }) {
    const { db } = caller.service;
    const thread = await visibleThread(caller, threadId, "read");
    const { id, title, agent, ownerId, owner, standing } = thread;
    const [definition, models, shares, runners, editors] = await Promise.all([
      threadDefinition(db, thread),
      availableModels(db),
      sharesOf(db, id),
      db.run.groupBy({ by: ["personId"], where: { threadId: id } }),
      // The people that an imported file names are not those of this installation.
      thread.imported ? [] : readEventsOfType(db, id, ["context.edited"]),
    ]);
    const authors = await db.user.findMany({
      where: {
        id: {
          in: [ownerId, ...runners.map(({ personId }) => personId), ...editors.map(({ person }) => person)],
        },
      },
      select: { id: true, email: true },
    });
    const isRestricted = agent.groups.length > 0;
    const usable = mayUse(caller.person, agent);
    const [model, choices] = [thread.model ?? definition.model, choicesFor(caller.person, definition, models)];
    return {
      id,
      title,
      agent: {
        name: agent.name,
        version: agent.version,
        isDemo: isDemoModel(model),
        usable,
        isRestricted,
        model,
        effort: definition.effort ?? null,
        choices,
      },
      owner: owner.email,
      kind: thread.kind,
      parentId: thread.parentId,
      imported: sourceOf(thread),
      standing,
      shares,
      authors,
    };
  },
});

/** It applies from the next time that a run starts or goes on. One that is at work keeps its model until then. */
export const pickModel = operation({
  access: "member",
  input: ThreadRef.extend(ModelPick.shape).strict(),
  output: Created,
  async run(caller, { threadId, ...pick }) {
    const { db } = caller.service;
    const thread = await visibleThread(caller, threadId, "join");
    const definition = await threadDefinition(db, { ...thread, model: null, effort: null });
    const data = settlePick(caller.person, definition, await availableModels(db), pick);
    await db.thread.updateMany({ where: { id: thread.id }, data });
    return { id: thread.id };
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

export const deleteThread = operation({
  access: "member",
  input: ThreadRef,
  output: Created,
  async run(caller, { threadId }) {
    const thread = await visibleThread(caller, threadId, "own");
    const { id } = thread;
    await eraseThreads(caller.service, [id], async (tx) => {
      const before = { agent: thread.agent.name, runs: await tx.run.count({ where: { threadId: id } }) };
      await audit(tx, caller.person, { action: "thread.deleted", subject: subjectOf(thread), before });
    });
    return { id };
  },
});
