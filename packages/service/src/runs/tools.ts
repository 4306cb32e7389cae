import type { Tool } from "@roundtrip/harness";
import { builtInTools } from "@roundtrip/tools";
import type { AgentDefinition } from "../agents/lookup";
import { connectorTools } from "../connectors/tools";
import { demoToolsFor } from "../demo/tools";
import type { Run } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { subagentsOf } from "../subagents/port";
import { webFor } from "../web/port";
import { threadWorkspace } from "../workspace/store";

/** The tools that an agent's patterns stand for, made afresh for one run. */
export async function toolsFor(
  service: Service,
  run: Pick<Run, "id" | "threadId" | "personId" | "parentRunId">,
  definition: AgentDefinition,
): Promise<Tool[]> {
  const { tools: patterns } = definition;
  const builtIn = builtInTools(patterns, {
    workspace: threadWorkspace(service, run),
    subagents: run.parentRunId ? undefined : subagentsOf(service, run, definition),
    documents: service.documents,
    shell: await service.shell(),
    web: await webFor(service.db, run.threadId, patterns),
  });
  const bundled = await demoToolsFor(service.db, run.threadId, patterns);
  return [...builtIn, ...bundled, ...(await connectorTools(service, run.personId, patterns))];
}
