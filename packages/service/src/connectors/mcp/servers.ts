import { createMask } from "@roundtrip/harness";
import { type Bearer, McpFailure, type McpPool, type McpServer, type McpTarget, secretsOf } from "@roundtrip/tools";
import type { Service } from "../../platform/service";
import { readHeaders, unreadableHeaders } from "../headers";
import { bearerOf } from "./bearer";
import { readHeld, secretsIn } from "./credentials";
import { recordListing, recordProblem } from "./listings";
import type { McpSettings } from "./lookup";
import { maskableIn, readSecrets } from "./secrets";

/** With shared credentials everyone has the same server, and so one connection in each process. */
export function serverFor(service: Service, connector: McpSettings, personId: string): McpServer {
  const { name, updatedAt } = connector;
  const revision = updatedAt.toISOString();
  const secrets = (): Promise<string[]> => secretsSent(service, connector, personId);
  if (connector.credentials === "shared") return { key: name, revision, secrets, target: targetOf(service, connector) };
  const bearer = bearerOf(service, { connectorName: name, personId });
  return { key: `${name} ${personId}`, revision, secrets, target: targetOf(service, connector, bearer) };
}

export function targetOf({ settings: { secret } }: Service, connector: McpSettings, bearer?: Bearer): McpTarget {
  const { url, command = "", args } = connector;
  const [headers, secrets] = [readHeaders(secret, connector), readSecrets(secret, connector)];
  if (!headers || !secrets) throw new McpFailure(unreadableHeaders(connector.name));
  return url ? { kind: "http", url, headers, bearer } : { kind: "stdio", command, args, env: secrets.env };
}

/** Every credential that this person's requests to the server carry. */
export async function secretsSent(service: Service, connector: McpSettings, personId: string): Promise<string[]> {
  const { secret } = service.settings;
  const isPersonal = connector.credentials !== "shared";
  const held = isPersonal ? await readHeld(service, { connectorName: connector.name, personId }) : null;
  return [
    ...secretsOf(readHeaders(secret, connector) ?? {}),
    ...maskableIn(readSecrets(secret, connector)),
    ...secretsIn(held),
  ];
}

/** Lists the server's tools and records them. Otherwise it records why it could not. */
export async function relist(
  service: Service,
  connector: McpSettings,
  { personId, pool, isPartial }: { personId: string; pool: McpPool; isPartial?: boolean },
): Promise<void> {
  try {
    const listing = await pool.use(serverFor(service, connector, personId), (connection) => connection.listing());
    await recordListing(service.db, connector.name, listing, { isPartial });
  } catch (error) {
    if (!(error instanceof McpFailure)) throw error;
    const mask = createMask(await secretsSent(service, connector, personId));
    await recordProblem(service.db, connector.name, mask(error.message).text);
  }
}
