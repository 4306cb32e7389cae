import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../../audit/record";
import { FieldError } from "../../config/fields";
import type { Outcome } from "../../config/transaction";
import type { Db } from "../../platform/service";
import { completeHeaders, readHeaders, sealHeaders, unreadableHeaders } from "../headers";
import { byName } from "../lookup";
import { findMcpConnector, type McpConnector } from "./lookup";
import { McpDefinition, type McpEntry } from "./schema";
import { readSecrets, type Secrets, sealSecrets } from "./secrets";

/** Replaces the connector whole, except that omitted secrets are kept. What its server is known to offer stays. */
export async function storeMcpConnector(tx: Db, actor: Actor, secret: string, entry: McpEntry): Promise<Outcome> {
  const { name, url } = entry;
  const stored = await findMcpConnector(tx, name);
  const withHeaders = stored?.url ? { ...stored, baseUrl: stored.url } : null;
  const headers = url ? completeHeaders(secret, { baseUrl: url, headers: entry.headers }, withHeaders) : {};
  const secrets = completeSecrets(secret, entry, stored);
  const definition = McpDefinition.parse({
    ...entry,
    headerNames: Object.keys(headers),
    envNames: Object.keys(secrets.env),
    choices: entry.tools?.toSorted(byName),
  });

  const before = stored && McpDefinition.parse(stored);
  const former = stored && [readHeaders(secret, stored), readSecrets(secret, stored)];
  const areSecretsSame = isDeepStrictEqual(former, [headers, secrets]);
  if (areSecretsSame && JSON.stringify(before) === JSON.stringify(definition)) return "unchanged";

  const sealed = {
    sealedHeaders: sealHeaders(secret, name, headers),
    sealedSecrets: sealSecrets(secret, name, secrets),
  };
  const data = { kind: "mcp", definition, ...sealed };
  await tx.connector.upsert({ where: { name }, create: { name, ...data }, update: data });
  // People gave their tokens for the server that was there.
  if (before && partyOf(before) !== partyOf(definition))
    await tx.credential.deleteMany({ where: { connectorName: name } });
  // So that the next run tries a corrected address at once.
  await tx.listing.updateMany({ where: { connectorName: name }, data: { problem: null } });
  const outcome = stored ? "updated" : "created";
  const after = { ...definition, ...(stored && !areSecretsSame && { secrets: "changed" }) };
  await audit(tx, actor, { action: `connector.${outcome}`, subject: name, before, after });
  return outcome;
}

function partyOf({ url, credentials, oauth }: McpDefinition): string {
  return JSON.stringify([url, credentials, oauth?.clientId, oauth?.issuer]);
}

function completeSecrets(secret: string, { command, env, oauth }: McpEntry, stored: McpConnector | null): Secrets {
  const former = stored && readSecrets(secret, stored);
  const given = env ? Object.entries(env) : (command && stored?.envNames.map((name) => [name, null] as const)) || [];
  const variables = given.map(([name, value]) => {
    const kept = value ?? former?.env[name];
    if (kept !== undefined) return [name, kept];
    const isUnreadable = stored?.envNames.includes(name);
    throw new FieldError(
      ["env", name],
      isUnreadable && stored ? unreadableHeaders(stored.name) : "This variable has no stored value. Give one.",
    );
  });
  const isSameClient = oauth?.clientId === stored?.oauth?.clientId && oauth?.issuer === stored?.oauth?.issuer;
  const clientSecret = oauth?.clientSecret ?? (isSameClient ? former?.clientSecret : undefined);
  return { env: Object.fromEntries(variables), ...(clientSecret && { clientSecret }) };
}
