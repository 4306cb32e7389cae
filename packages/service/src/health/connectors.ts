import { z } from "zod";
import { readHeaders, unreadableHeaders } from "../connectors/headers";
import { allConnectors, type DefinedConnector, toolSetOf } from "../connectors/lookup";
import { readSecrets } from "../connectors/mcp/secrets";
import { limits } from "../limits";
import type { Service } from "../platform/service";

export const ConnectorHealth = z.object({
  name: z.string(),
  problem: z.string().nullable().describe("Why its calls cannot work, or its tools could not last be listed."),
  toolsToReview: z.int(),
  calls: z.int().describe("Those that were made in the last hour."),
  failedCalls: z.int().describe("Of those, the ones that ended in an error or with no answer."),
});
type ConnectorHealth = z.output<typeof ConnectorHealth>;

export async function connectorsHealth({ db, settings, now }: Service): Promise<ConnectorHealth[]> {
  const connectors = await allConnectors(db);
  const counts = await db.call.groupBy({
    by: ["tool", "status"],
    where: {
      tool: { in: connectors.flatMap((connector) => toolSetOf(connector).tools) },
      judgedAt: { gte: new Date(now() - limits.healthWindowMs) },
      status: { in: ["ok", "error", "unknown"] },
    },
    _count: true,
  });
  const sumOf = (some: typeof counts): number => some.reduce((sum, { _count }) => sum + _count, 0);
  return connectors.map((connector) => {
    const own = counts.filter(({ tool }) => tool.startsWith(`${connector.name}.`));
    return {
      name: connector.name,
      problem: problemOf(settings.secret, connector),
      toolsToReview: connector.kind === "mcp" ? connector.known.pending.length : 0,
      calls: sumOf(own),
      failedCalls: sumOf(own.filter(({ status }) => status !== "ok")),
    };
  });
}

function problemOf(secret: string, connector: DefinedConnector): string | null {
  if (!readHeaders(secret, connector) || !readSecrets(secret, connector)) return unreadableHeaders(connector.name);
  return connector.kind === "mcp" ? connector.known.problem : null;
}
