import { createMask, type Mask } from "@roundtrip/harness";
import { secretsOf } from "@roundtrip/tools";
import { readHeaders } from "../connectors/headers";
import { secretsOfPerson } from "../connectors/mcp/credentials";
import { maskableIn, readSecrets } from "../connectors/mcp/secrets";
import { secretsOfChannel } from "../notifications/channels";
import { shared } from "../platform/batching";
import { proxyHeaders } from "../platform/outbound";
import type { Db, Service } from "../platform/service";
import { readSignIn } from "../sign-in/lookup";
import { readKey } from "./keys";
import { allProviders } from "./models";

/** Masks every credential that the service holds, and well-known key shapes. Inside a transaction, pass it as `db`. */
export async function currentMask(service: Service, db: Db = service.db): Promise<Mask> {
  return createMask(await heldCredentials(service, db));
}

/** For all that an agent's model will read: the agent can switch the key shapes off. */
export function agentMask(credentials: readonly string[], { maskKeyShapes }: { maskKeyShapes?: boolean }): Mask {
  return createMask(credentials, { keyShapes: maskKeyShapes });
}

export async function heldCredentials(service: Service, db: Db = service.db): Promise<string[]> {
  const { secret } = service.settings;
  const [providers, connectors, channels, { clientSecret }] = await Promise.all([
    allProviders(db),
    db.connector.findMany({ select: { name: true, sealedHeaders: true, sealedSecrets: true } }),
    db.channel.findMany(),
    readSignIn(db, secret),
  ]);
  return [
    secret,
    ...(clientSecret ? [clientSecret] : []),
    // A proxy's error page may quote the request, and is passed on as an answer.
    ...proxyHeaders().flatMap((headers) => secretsOf(headers)),
    ...providers.flatMap((provider) => readKey(secret, provider) ?? []),
    ...connectors.flatMap((connector) => secretsOf(readHeaders(secret, connector) ?? {})),
    ...connectors.flatMap((connector) => maskableIn(readSecrets(secret, connector))),
    ...channels.flatMap((channel) => secretsOfChannel(secret, channel)),
  ];
}

const credentialsOfAll = shared((service: Service) => heldCredentials(service));

/** Those, and the ones that this person has given to connectors. */
export async function credentialsAround(service: Service, personId: string): Promise<string[]> {
  return (await Promise.all([credentialsOfAll(service), secretsOfPerson(service, personId)])).flat();
}
