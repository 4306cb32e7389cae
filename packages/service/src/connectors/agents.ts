import { selectToolNames } from "@roundtrip/tools";
import { currentAgents } from "../agents/lookup";
import type { Db } from "../platform/service";
import { type DefinedConnector, toolSetOf } from "./lookup";

export interface AgentUse {
  name: string;
  toolCount: number;
}

/** Every agent, with how many of the connector's tools it has. */
export async function agentUses(db: Db, connector: DefinedConnector): Promise<AgentUse[]> {
  const sets = [toolSetOf(connector)];
  return (await currentAgents(db)).map(({ name, definition }) => ({
    name,
    toolCount: selectToolNames(definition.tools, sets).length,
  }));
}
