import { openMcpPool } from "@roundtrip/tools";
import { z } from "zod";
import { audit } from "../../audit/record";
import { list } from "../../config/fields";
import { configure } from "../../config/transaction";
import { ServiceError } from "../../platform/errors";
import { network } from "../../platform/network";
import { operation } from "../../platform/operation";
import type { Db } from "../../platform/service";
import { byName, findConnector } from "../lookup";
import { requireRevision } from "../revision";
import { AcceptedRule, addRules } from "../rules";
import { detailOf, type McpDetail } from "./detail";
import { acceptTools } from "./listings";
import { choiceOf, type McpConnector, requireMcpConnector } from "./lookup";
import { McpDefinition, McpSettingsEntry, McpToolName, ToolChoice } from "./schema";
import { relist } from "./servers";
import { storeMcpConnector } from "./store";

const ConnectorRef = z.object({ name: z.string() });

export const getMcpConnector = operation({
  access: "admin",
  input: ConnectorRef,
  run: ({ service }, { name }): Promise<McpDetail> => detailOf(service, service.db, name),
});

/** Without `baseRevision` it creates the connector, with every tool off. It contacts nobody. */
export const saveMcpConnector = operation({
  access: "admin",
  input: McpSettingsEntry,
  run: ({ service, person }, { baseRevision, ...entry }): Promise<McpDetail> =>
    configure(service, async (tx) => {
      const current = await findConnector(tx, entry.name);
      requireRevision(current, baseRevision);
      const tools = current?.kind === "mcp" ? current.choices : [];
      await storeMcpConnector(tx, person, service.settings.secret, { ...entry, tools });
      return detailOf(service, tx, entry.name);
    }),
});

/** Lists the server's tools on a connection of its own, and has every worker make a new one too. */
export const checkMcpConnector = operation({
  access: "admin",
  input: ConnectorRef,
  async run({ service, person }, { name }): Promise<McpDetail> {
    const connector = await requireMcpConnector(service.db, name);
    const pool = openMcpPool(network);
    await reconnect(service.db, connector);
    await relist(service, connector, { personId: person.id, pool }).finally(() => pool.close());
    return detailOf(service, service.db, name);
  },
});

export const switchMcpTools = operation({
  access: "admin",
  input: ConnectorRef.extend({ on: list(ToolChoice), off: list(McpToolName) }),
  run: ({ service, person }, { name, on, off }): Promise<McpDetail> =>
    configure(service, async (tx) => {
      const connector = await requireMcpConnector(tx, name);
      const accepted = connector.known.accepted.filter(({ problem }) => !problem).map(({ listed }) => listed.name);
      const unknown = on.find((choice) => !accepted.includes(choice.name));
      if (unknown)
        throw new ServiceError("conflict", `"${unknown.name}" is not an accepted, usable tool of this server.`);
      const former = connector.choices ?? accepted.flatMap((tool) => choiceOf(connector, tool) ?? []);
      const kept = new Map([...former, ...on].map((choice) => [choice.name, choice]));
      const choices = [...kept.values()].filter((choice) => !off.includes(choice.name)).sort(byName);
      // `updatedAt` stays, because a change to it restarts the server's program.
      const data = { definition: McpDefinition.parse({ ...connector, choices }), updatedAt: connector.updatedAt };
      await tx.connector.update({ where: { name: connector.name }, data });
      await audit(tx, person, { action: "connector.switched", subject: connector.name, after: { on, off } });
      return detailOf(service, tx, name);
    }),
});

/** Accepts new and changed tools as they were at `version`. */
export const acceptMcpTools = operation({
  access: "admin",
  input: ConnectorRef.extend({ version: z.int(), tools: list(McpToolName) }),
  run: ({ service, person }, { name, version, tools }): Promise<McpDetail> =>
    configure(service, async (tx) => {
      const connector = await requireMcpConnector(tx, name);
      const { known } = connector;
      if (version !== known.version || !(await acceptTools(tx, connector.name, known, tools))) {
        throw new ServiceError("conflict", "The server's tools have changed again meanwhile. Look at them once more.");
      }
      const [before, after] = [known.accepted, known.pending].map((side) =>
        Object.fromEntries(
          side.filter(({ listed }) => tools.includes(listed.name)).map(({ listed }) => [listed.name, listed]),
        ),
      );
      await audit(tx, person, { action: "connector.accepted", subject: connector.name, before, after });
      return detailOf(service, tx, name);
    }),
});

/** Adds a rule for everyone to each of these tools that has none yet. */
export const addMcpRules = operation({
  access: "admin",
  input: ConnectorRef.extend({ rules: list(AcceptedRule.extend({ tool: McpToolName })) }),
  run: ({ service, person }, { name, rules }): Promise<McpDetail> =>
    configure(service, async (tx) => {
      const connector = await requireMcpConnector(tx, name);
      const accepted = connector.tools.flatMap((tool) => rules.find((rule) => rule.tool === tool.name) ?? []);
      await addRules(tx, person, connector.name, accepted);
      return detailOf(service, tx, name);
    }),
});

/** A worker may still be running the program as it was before an upgrade. */
async function reconnect(db: Db, { name }: McpConnector): Promise<void> {
  await db.connector.updateMany({ where: { name }, data: { updatedAt: new Date() } });
}
