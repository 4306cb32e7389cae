import type { Tool } from "@roundtrip/harness";
import { builtInTools } from "@roundtrip/tools";
import { connectorTools } from "../connectors/tools";
import type { Service } from "../platform/service";
import { threadWorkspace } from "../workspace/store";

/** The tools that an agent's patterns stand for, made afresh for one run. */
export async function toolsFor(service: Service, threadId: string, patterns: readonly string[]): Promise<Tool[]> {
  const builtIn = builtInTools(patterns, { workspace: threadWorkspace(service, threadId) });
  return [...builtIn, ...(await connectorTools(service, patterns))];
}
