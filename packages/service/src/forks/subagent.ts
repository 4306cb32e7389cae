import type { AgentDefinition } from "../agents/lookup";
import { instructionFiles } from "../instructions/files";
import type { Thread } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { aboutPins, briefOf } from "../subagents/brief";

interface Adopted {
  overrides: Partial<AgentDefinition>;
  /** Files of instructions that are in force. */
  files: { path: string; sha256: string }[];
}

/** A subagent's instructions come partly from its parent. Its fork has none, and so takes them along. */
export async function adoptedBy(service: Service, { id, parentId }: Thread, instructions: string): Promise<Adopted> {
  if (!parentId) return { overrides: {}, files: [] };
  const pins = briefOf(await service.db.run.findFirstOrThrow({ where: { threadId: id } }))?.pins ?? [];
  const files = await instructionFiles(service, parentId);
  return {
    overrides: pins.length > 0 ? { instructions: `${instructions}\n\n${aboutPins(pins)}` } : {},
    files: files.flatMap(({ path, inForce }) => (inForce ? { path, sha256: inForce } : [])),
  };
}
