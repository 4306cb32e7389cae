import type { Tool } from "@roundtrip/harness";
import { builtInTools } from "@roundtrip/tools";
import type { AgentDefinition } from "../agents/lookup";
import { connectorTools } from "../connectors/tools";
import { demoToolsFor } from "../demo/tools";
import type { Service } from "../platform/service";
import { type Acting, threadWorkspace } from "../workspace/store";

/** The tools that an agent's patterns stand for, made afresh for one run. */
export async function toolsFor(
  service: Service,
  acting: Acting,
  { model, tools: patterns }: AgentDefinition,
): Promise<Tool[]> {
  const builtIn = builtInTools(patterns, {
    workspace: threadWorkspace(service, acting),
    documents: service.documents,
    shell: await service.shell(),
  });
  const bundled = await demoToolsFor(service.db, acting.threadId, { model, patterns });
  return [...builtIn, ...bundled, ...(await connectorTools(service, patterns))];
}
