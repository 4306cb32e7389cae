import { NotSent } from "@roundtrip/harness";
import type { ProxyServer } from "./outbound-settings";

const untrusted = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED|INVALID_CA|CERT_SIGNATURE/;

/** Whether an outbound `fetch` failed before the target could receive any of the request. */
export function wasNeverSent(error: unknown): boolean {
  return NotSent.within(error) !== undefined;
}

export function proxyRefusal({ url, variable }: ProxyServer, target: URL, status: number): NotSent {
  const proxy = `The proxy at ${url.host}`;
  if (status === 407) {
    const fix = `Set ${variable} to ${url.protocol}//USER:PASSWORD@${url.host} and restart Roundtrip.`;
    return new NotSent(`${proxy} needs a valid user and password (407). ${fix}`, true);
  }
  if (status === 403) {
    const fix = "Have it allowed there, or add the host to NO_PROXY and restart Roundtrip.";
    return new NotSent(`${proxy} does not allow ${target.host} (403). ${fix}`, true);
  }
  const fix = "Check the address, and add it to NO_PROXY if it is inside your network.";
  return new NotSent(`${proxy} did not connect to ${target.host} (${status}). ${fix}`, false);
}

/** Two statuses say that nothing acted. `fetch` would send a 421's request again, and fails on a 407 with no reason. */
export function refusalBy({ host }: URL, status: number): NotSent | undefined {
  if (status === 421) {
    return new NotSent(`The request reached a server that does not serve ${host} (421). Check its address.`, false);
  }
  if (status !== 407) return undefined;
  const fix =
    "Name it, with its user and password, in HTTP_PROXY or HTTPS_PROXY, check NO_PROXY, and restart Roundtrip.";
  return new NotSent(`A proxy on the way to ${host} asks for a password (407). ${fix}`, true);
}

export function abandoned({ host }: URL): NotSent {
  return new NotSent(
    `Roundtrip gave up before it had a connection to ${host}. Check its address and the network.`,
    false,
  );
}

export function proxyUnreachable({ url, variable }: ProxyServer, error: unknown): NotSent {
  return NotSent.within(error) ?? explain(error, `the proxy at ${url.host}`, variable);
}

export function targetUnreachable(target: URL, error: unknown): NotSent {
  // `fetch` reports a bad argument with no cause, and quotes it, though it may be a secret header.
  if (error instanceof TypeError && !error.cause) {
    return new NotSent(`The request to ${target.host} is not valid HTTP. Check its address, method and headers.`, true);
  }
  return NotSent.within(error) ?? explain(error, `the server at ${target.host}`, "its address");
}

function explain(error: unknown, peer: string, setting: string): NotSent {
  const cause = causeOf(error);
  if (untrusted.test(cause)) {
    const fix = "If a private CA issued it, name that CA's PEM file in NODE_EXTRA_CA_CERTS and restart Roundtrip.";
    return new NotSent(`The certificate of ${peer} is not trusted (${cause}). ${fix}`, true);
  }
  if (cause.includes("CERT")) {
    const fix = `Check ${setting}, the certificate's names and dates, and this machine's clock.`;
    return new NotSent(`The certificate of ${peer} is not valid (${cause}). ${fix}`, true);
  }
  if (cause === "bad port") {
    return new NotSent(`The port of ${peer} is one that HTTP clients refuse to use. Check ${setting}.`, true);
  }
  // Not the code: the provider's SDK replaces any error that mentions a timeout with one that may have been sent.
  const shown = /TIMED?OUT/.test(cause) ? "no answer in time" : cause;
  return new NotSent(`Roundtrip could not connect to ${peer} (${shown}). Check ${setting} and the network.`, false);
}

function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if ("code" in error && typeof error.code === "string") return error.code;
  return error.cause ? causeOf(error.cause) : error.message;
}
