import { isIP } from "node:net";
import { destinationOf, scopeOf } from "./addresses";
import type { WebNetwork } from "./network";
import { covers, type PrivateHost } from "./private-hosts";
import { bareHostOf, portOf } from "./urls";
import { type Failure, failure } from "./web-tool";

export interface Admitted {
  kind: "admitted";
  /** All that a direct connection may go to. Empty when only a proxy can find the host. */
  addresses: string[];
}

/** Names that no public DNS serves. */
const internalName = /^[^.]*$|\.(localhost|local|localdomain|internal|intranet|lan|corp|home|arpa|svc)$/;

/** Looks the host up, once, and admits it only if every one of its addresses is public or listed. */
export async function admit(
  url: URL,
  listed: readonly PrivateHost[],
  network: WebNetwork,
  signal: AbortSignal,
): Promise<Admitted | Failure> {
  const target = { host: bareHostOf(url), port: portOf(url) };
  const addresses = isIP(target.host) ? [target.host] : await network.resolve(url.hostname, signal);

  if (addresses.length === 0) {
    if (!network.proxyFor(url))
      return failure("No such host", `No address was found for ${url.hostname}. Check its spelling.`);
    // Behind a proxy it is usual that outside names cannot be looked up, so the name is all there is to judge.
    const isRefused = internalName.test(target.host) && !listed.some((entry) => covers(entry, target));
    return isRefused ? refusal(`${url.host} is an internal name`) : { kind: "admitted", addresses };
  }

  const barred = addresses
    .map(destinationOf)
    .find((address) => scopeOf(address) !== "public" && !listed.some((entry) => covers(entry, { ...target, address })));
  // The address itself is not told, or a page could have the model map the network by name.
  return barred ? refusal(`${url.host} leads to a ${scopeOf(barred)} address`) : { kind: "admitted", addresses };
}

function refusal(cause: string): Failure {
  const advice = "Only public addresses are fetched, unless an admin lists the host under Admin, Web.";
  return failure("Not a public address", `${cause}, so nothing was sent to it. ${advice}`);
}
