import { demoToolSets, demoTools, type Receipts } from "@roundtrip/demo";
import { ruleNameOf, type Tool } from "@roundtrip/harness";
import { selectToolNames } from "@roundtrip/tools";
import type { Db } from "../platform/service";
import { isDemoModel } from "../providers/demo";
import { isDemoAgent } from "./catalog";

/** The bundled connectors' tools that the patterns stand for: none, unless this is a thread of the demo. */
export async function demoToolsFor(
  db: Db,
  threadId: string,
  { model, patterns }: { model: string; patterns: readonly string[] },
): Promise<Tool[]> {
  // So that other agents need no query.
  if (!isDemoModel(model)) return [];
  const { name } = await db.agent.findFirstOrThrow({ where: { threads: { some: { id: threadId } } } });
  if (!isDemoAgent({ name, model })) return [];
  const selected = selectToolNames(patterns, demoToolSets);
  return demoTools(receiptsOf(db, threadId)).filter((tool) => selected.includes(ruleNameOf(tool)));
}

/** Each thread has its own, so every visitor finds the orders as they were. */
export function receiptsOf(db: Db, threadId: string): Receipts {
  return {
    async list() {
      const rows = await db.demoReceipt.findMany({ where: { threadId }, orderBy: { receivedAt: "asc" } });
      return rows.map(({ key, tool, input }) => ({ key, tool, input: JSON.parse(input) }));
    },
    async add({ key, tool, input }) {
      const data = { threadId, key, tool, input: JSON.stringify(input) };
      await db.demoReceipt.createMany({ data, skipDuplicates: true });
    },
  };
}
