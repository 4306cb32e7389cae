import { setTimeout as sleep } from "node:timers/promises";
import { type Bearer, loadOAuth, McpFailure } from "@roundtrip/tools";
import { limits } from "../../limits";
import { network } from "../../platform/network";
import type { Service } from "../../platform/service";
import { type Held, type Holder, heldOf, readHeld, sealFor } from "./credentials";

type Stored = Held & { version: number };

/** Reads the token afresh for every request, so that a refresh or a disconnection in any process counts at once. */
export function bearerOf(service: Service, holder: Holder): Bearer {
  const { db, settings } = service;
  const remedy = (verb: string): string => `They can ${verb} ${holder.connectorName} at ${settings.url}/account`;

  async function current(): Promise<Stored> {
    const held = await readHeld(service, holder);
    if (held) return held;
    throw new McpFailure(
      `It needs each person's own credentials, and this person has given none. ${remedy("connect")}`,
    );
  }

  async function giveUp(token: string, neededScope?: string): Promise<never> {
    const { version, ...held } = await current();
    if (held.token === token) {
      const sealed = sealFor(settings.secret, holder, { ...held, neededScope: neededScope ?? held.neededScope });
      await db.credential.updateMany({ where: { ...holder, version }, data: { isRefused: true, sealed } });
    }
    const cause = neededScope === undefined ? "have expired or were withdrawn" : "do not give enough access for this";
    throw new McpFailure(`The person's credentials ${cause}. ${remedy("reconnect")}`);
  }

  /** Whoever takes the lock refreshes. Everyone else waits, and goes on with the token that comes of it. */
  async function renew(stale: string): Promise<string> {
    for (;;) {
      const held = await current();
      if (held.token !== stale) return held.token;
      if (!held.grant?.tokens?.refresh_token) return giveUp(stale);
      if (await lock(service, holder, held.version)) return (await refresh(service, holder, held)) ?? giveUp(stale);
      await sleep(limits.refreshPollMs);
    }
  }

  async function token(): Promise<string> {
    const { token, grant, refreshAt = Number.POSITIVE_INFINITY } = await current();
    return refreshAt <= Date.now() && grant?.tokens?.refresh_token ? renew(token) : token;
  }

  return { token, renew, giveUp };
}

/** A lease and not a row lock, because no transaction may stay open while the issuer is asked. */
async function lock({ db }: Service, { connectorName, personId }: Holder, version: number): Promise<boolean> {
  const count = await db.$executeRaw`
    UPDATE credentials SET refreshing_until = now() + ${limits.refreshLockSeconds} * interval '1 second'
    WHERE connector_name = ${connectorName} AND person_id = ${personId}::uuid AND version = ${version}
      AND (refreshing_until IS NULL OR refreshing_until < now())`;
  return count === 1;
}

/** Gives up the lock whatever happens. Null if the sign-in is over. */
async function refresh(
  { db, settings }: Service,
  holder: Holder,
  { version, ...held }: Stored,
): Promise<string | null> {
  let next = held;
  try {
    const { refreshGrant } = await loadOAuth();
    const grant = held.grant && (await refreshGrant(held.grant, network));
    // A refresh token that has been refused is dropped, so that nobody who waits here sends it again.
    next = grant
      ? { ...held, ...heldOf(grant) }
      : { ...held, grant: held.grant && { ...held.grant, tokens: undefined } };
    return grant ? next.token : null;
  } finally {
    const data = { sealed: sealFor(settings.secret, holder, next), version: version + 1, refreshingUntil: null };
    await db.credential.updateMany({ where: { ...holder, version }, data });
  }
}
