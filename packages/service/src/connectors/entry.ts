import { z } from "zod";
import { McpEntry } from "./mcp/schema";
import { ConnectorEntry } from "./schema";

export const AnyConnectorEntry = z.discriminatedUnion(
  "kind",
  [ConnectorEntry, McpEntry],
  "The kind must be http or mcp.",
);
export type AnyConnectorEntry = z.output<typeof AnyConnectorEntry>;
