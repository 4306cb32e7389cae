import { createMask } from "@roundtrip/harness";
import { ImportError, readImport } from "@roundtrip/harness/exchange";
import { decodeText } from "@roundtrip/tools";
import { v7 as newId } from "uuid";
import { z } from "zod";
import { type AgentDefinition, defaultRunLimits } from "../agents/schema";
import { audit } from "../audit/record";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { insertAll } from "../platform/inserting";
import { type Caller, operation } from "../platform/operation";
import { storable } from "../platform/packing";
import type { Db } from "../platform/service";
import { heldCredentials } from "../providers/mask";
import { subjectOf } from "../threads/lookup";
import { titleFrom } from "../threads/title";
import { type Rows, rowsOf } from "./rows";
import { ImportSource } from "./source";

export const importThread = operation({
  access: "member",
  input: z.object({ content: z.instanceof(Uint8Array) }),
  output: ImportSource.extend({ threadId: z.string(), runIds: z.array(z.string()), requestCount: z.int() }),
  async run(caller, { content }) {
    const { service, person } = caller;
    const id = newId();
    const { rows, title, imported } = await read(caller, id, content);
    const agentId = await placeholderAgent(service.db);
    await service.db.$transaction(
      async (tx) => {
        const journal = { create: { seq: rows.events.length } };
        await tx.thread.create({ data: { id, ownerId: person.id, agentId, title, imported, journal } });
        await insertAll(tx.run, rows.runs);
        await insertAll(tx.event, rows.events);
        await insertAll(tx.request, rows.requests);
        await insertAll(tx.requestPiece, rows.pieces, { skipDuplicates: true });
        const after = { format: imported.format, runs: rows.runs.length };
        await audit(tx, person, { action: "thread.imported", subject: subjectOf({ id, owner: person }), after });
      },
      { timeout: limits.importTransactionMs },
    );
    return { threadId: id, runIds: rows.runs.map(({ id }) => id), requestCount: rows.requests.length, ...imported };
  },
});

async function read(
  { service, person }: Caller,
  threadId: string,
  content: Uint8Array,
): Promise<{ rows: Rows; title: string; imported: ImportSource }> {
  const text = decodeText(content);
  if (text === null) {
    throw new ServiceError("invalid_input", "This is not a text file. Choose a .jsonl file. Nothing was imported.");
  }
  const credentials = await heldCredentials(service);
  const [mask, maskHeld] = [createMask(credentials), createMask(credentials, { keyShapes: false })];
  try {
    const { format, title, entries, skipped } = readImport(text, { person: person.id, mask, maskHeld });
    const rows = await rowsOf(entries, threadId, person.id);
    return {
      rows,
      title: titleFrom(mask(title ?? "").text.trim() || rows.firstMessage?.trim() || "Imported thread"),
      imported: { format, skipped: commonestOf(skipped) },
    };
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    throw new ServiceError("invalid_input", `${error.message} Nothing was imported.`);
  }
}

function commonestOf(skipped: Map<string, number>): ImportSource["skipped"] {
  const all = [...skipped].map(([type, count]) => ({ type: storable(type.slice(0, limits.nameCharsMax)), count }));
  const rare = all.sort((a, b) => b.count - a.count).splice(limits.skippedTypesMax);
  return rare.length > 0 ? [...all, { type: "others", count: rare.reduce((sum, { count }) => sum + count, 0) }] : all;
}

/** Every thread has an agent. This one is removed from the start, and no name that an admin can give has its key. */
async function placeholderAgent(db: Db): Promise<string> {
  const nameKey = " imported";
  const definition: AgentDefinition = {
    description: "",
    model: "",
    instructions: "",
    tools: [],
    limits: defaultRunLimits,
  };
  await db.agent.createMany({
    data: { name: "Imported", nameKey, version: 1, removedAt: new Date() },
    skipDuplicates: true,
  });
  const { id: agentId } = await db.agent.findUniqueOrThrow({ where: { nameKey } });
  await db.agentVersion.createMany({ data: { agentId, version: 1, definition }, skipDuplicates: true });
  return agentId;
}
