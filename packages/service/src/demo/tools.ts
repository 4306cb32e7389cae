import { demoToolSets, demoTools, type Receipts } from "@roundtrip/demo";
import { ruleNameOf, type Tool } from "@roundtrip/harness";
import { selectToolNames } from "@roundtrip/tools";
import { agentDefinition } from "../agents/lookup";
import type { Db } from "../platform/service";
import { isDemoAgent } from "./catalog";

/** The bundled connectors' tools that the patterns stand for: none, unless this is a thread of the demo. */
export async function demoToolsFor(db: Db, threadId: string, patterns: readonly string[]): Promise<Tool[]> {
  const selected = selectToolNames(patterns, demoToolSets);
  // So that most agents need no query.
  if (selected.length === 0) return [];
  const agent = await db.agent.findFirstOrThrow({ where: { threads: { some: { id: threadId } } } });
  // By the agent's own model, so that a fork or a trial on another keeps its tools.
  const { model } = await agentDefinition(db, agent.id, agent.version);
  if (!isDemoAgent({ name: agent.name, model })) return [];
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
