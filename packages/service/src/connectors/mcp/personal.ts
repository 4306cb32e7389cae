// What people do with their own credentials.
import { createMask } from "@roundtrip/harness";
import { type Bearer, clientMetadataOf, McpFailure, openMcpPool } from "@roundtrip/tools";
import { z } from "zod";
import { currentAgents, mayUse } from "../../agents/lookup";
import { audit } from "../../audit/record";
import { figure, prose } from "../../config/fields";
import { configure } from "../../config/transaction";
import { limits } from "../../limits";
import { ServiceError } from "../../platform/errors";
import { network } from "../../platform/network";
import { type Caller, operation } from "../../platform/operation";
import { allConnectors, mayName, placeOf } from "../lookup";
import { revisionOf } from "../revision";
import { type Held, secretsIn, storeHeld, unsealFor } from "./credentials";
import { recordListing } from "./listings";
import { findMcpConnector, type McpConnector, noSuchConnector } from "./lookup";
import { relist, secretsSent, targetOf } from "./servers";
import { beginAttempt, clientMetadataUrlOf, redeem, redirectUrlOf, takeAttempt } from "./sign-in";

const OwnCredential = z.object({
  connector: z.string(),
  host: z.string(),
  kind: z.enum(["token", "oauth"]),
  status: z.enum(["none", "connected", "refused"]),
  connectedAt: z.iso.datetime().nullable(),
});
type OwnCredential = z.output<typeof OwnCredential>;

const ConnectorRef = z.object({ connector: z.string() });

const Token = z
  .string()
  .trim()
  .overwrite((token) => token.replace(/^bearer\s+/i, ""))
  .max(limits.personalTokenCharsMax, `A token can have at most ${figure(limits.personalTokenCharsMax)} characters.`)
  .regex(/^[!-~]+$/, "A token is one word of ASCII characters. Copy it again.");

export const listCredentials = operation({
  access: "member",
  input: z.void(),
  output: z.array(OwnCredential),
  run: credentialsOf,
});

/** The token is tried first, and stored only if the server takes it. */
export const saveCredential = operation({
  access: "member",
  input: ConnectorRef.extend({ token: Token }),
  output: OwnCredential,
  async run(caller, { token, ...ref }): Promise<OwnCredential> {
    const { service, person } = caller;
    const connector = await requirePersonal(caller, ref.connector, "token");
    const refuse = (): Promise<never> =>
      Promise.reject(new McpFailure("The server does not take this token. Check it, and its scopes."));
    const bearer: Bearer = { token: async () => token, renew: refuse, giveUp: refuse };
    const secrets = async (): Promise<string[]> => [
      ...secretsIn({ token }),
      ...(await secretsSent(service, connector, person.id)),
    ];
    const pool = openMcpPool(network);
    const listing = await explained(caller, connector, [token], () =>
      pool.use({ key: "", revision: "", secrets, target: targetOf(service, connector, bearer) }, (connection) =>
        connection.listing(),
      ),
    ).finally(() => pool.close());
    await recordListing(service.db, connector.name, listing, { isPartial: person.role !== "admin" });
    return keep(caller, connector, { token });
  },
});

export const beginCredential = operation({
  access: "member",
  input: ConnectorRef,
  output: z.object({ url: z.string() }),
  async run(caller, ref): Promise<{ url: string }> {
    const connector = await requirePersonal(caller, ref.connector, "oauth");
    return {
      url: await explained(caller, connector, [], () => beginAttempt(caller.service, connector, caller.person.id)),
    };
  },
});

const Answer = prose("The issuer's answer", limits.personalTokenCharsMax);

export const finishCredential = operation({
  access: "member",
  input: z.object({ state: Answer, code: Answer, iss: Answer.optional() }),
  output: OwnCredential,
  async run(caller, { state, ...answer }): Promise<OwnCredential> {
    const { service, person } = caller;
    const { holder, grant } = await takeAttempt(service, person.id, state);
    const connector = await requirePersonal(caller, holder.connectorName, "oauth");
    const kept = await keep(caller, connector, await explained(caller, connector, [], () => redeem(grant, answer)));
    if (!connector.known.server) {
      const pool = openMcpPool(network);
      await relist(service, connector, { personId: person.id, pool }).finally(() => pool.close());
    }
    return kept;
  },
});

/** It is erased here, and not revoked at the server. */
export const removeCredential = operation({
  access: "member",
  input: ConnectorRef,
  output: OwnCredential,
  async run(caller, ref): Promise<OwnCredential> {
    const { service, person } = caller;
    const { name } = await requirePersonal(caller, ref.connector);
    const before = await credentialFor(caller, name);
    await service.db.$transaction(async (tx) => {
      const { count } = await tx.credential.deleteMany({ where: { connectorName: name, personId: person.id } });
      if (count > 0) await audit(tx, person, { action: "credential.removed", subject: name });
    });
    return { ...before, status: "none", connectedAt: null };
  },
});

/** For an issuer that knows its clients by the address of such a document. */
export const getOAuthClient = operation({
  access: "anyone",
  input: z.void(),
  run: async ({ service: { settings } }): Promise<object> => ({
    client_id: clientMetadataUrlOf(settings),
    ...clientMetadataOf(redirectUrlOf(settings)),
    token_endpoint_auth_method: "none",
  }),
});

/** A member sees those that their agents use, and those that they have given credentials to. */
async function personalConnectors({ service: { db }, person }: Caller): Promise<McpConnector[]> {
  const patterns = (await currentAgents(db)).flatMap((agent) => (mayUse(person, agent) ? agent.definition.tools : []));
  const given = await db.credential.findMany({ where: { personId: person.id }, select: { connectorName: true } });
  const isOpen = (name: string): boolean =>
    person.role === "admin" || mayName(patterns, name) || given.some(({ connectorName }) => connectorName === name);
  return (await allConnectors(db))
    .filter((connector) => connector.kind === "mcp")
    .filter(({ name, credentials }) => credentials !== "shared" && isOpen(name));
}

async function requirePersonal(caller: Caller, name: string, kind?: OwnCredential["kind"]): Promise<McpConnector> {
  const connector = (await personalConnectors(caller)).find((candidate) => candidate.name === name);
  if (!connector) throw noSuchConnector();
  if (kind && connector.credentials !== kind) {
    throw new ServiceError("conflict", `This connector takes ${kind === "token" ? "a sign-in" : "a token"} instead.`);
  }
  return connector;
}

async function credentialsOf(caller: Caller): Promise<OwnCredential[]> {
  const { db, settings } = caller.service;
  const rows = await db.credential.findMany({ where: { personId: caller.person.id } });
  return (await personalConnectors(caller)).map((connector) => {
    const row = rows.find(({ connectorName, sealed }) => connectorName === connector.name && sealed);
    const works = row && !row.isRefused && unsealFor(settings.secret, row, row.sealed);
    return {
      connector: connector.name,
      host: placeOf(connector),
      kind: connector.credentials === "token" ? "token" : "oauth",
      status: row ? (works ? "connected" : "refused") : "none",
      connectedAt: row?.connectedAt?.toISOString() ?? null,
    };
  });
}

async function credentialFor(caller: Caller, name: string): Promise<OwnCredential> {
  const found = (await credentialsOf(caller)).find(({ connector }) => connector === name);
  if (!found) throw noSuchConnector();
  return found;
}

async function keep(caller: Caller, connector: McpConnector, held: Held): Promise<OwnCredential> {
  const { service, person } = caller;
  const { name } = connector;
  await configure(service, async (tx) => {
    // Otherwise the credential could go to another server than the one that it was given for.
    const now = await findMcpConnector(tx, name);
    if (!now || revisionOf(now) !== revisionOf(connector)) {
      throw new ServiceError("conflict", "An admin has just changed this connector. Try again.");
    }
    await storeHeld(tx, service.settings.secret, { connectorName: name, personId: person.id }, held);
    await audit(tx, person, { action: "credential.connected", subject: name });
  });
  return credentialFor(caller, name);
}

/** Turns the server's failure into a refusal that holds no secret. */
async function explained<Result>(
  { service, person }: Caller,
  connector: McpConnector,
  secrets: string[],
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof McpFailure)) throw error;
    const mask = createMask([...secrets, ...(await secretsSent(service, connector, person.id))]);
    throw new ServiceError("invalid_input", mask(error.message).text);
  }
}
