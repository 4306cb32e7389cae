import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { type Address, destinationOf, isWithin } from "./addresses";

/** One entry of the admin's list. Without a port, it covers them all. */
export type PrivateHost = { port?: number } & (
  | { kind: "name"; name: string }
  | { kind: "subdomains"; of: string }
  | { kind: "range"; range: [Address, number] }
);

export interface Target {
  /** As in the web address. */
  host: string;
  port: number;
  /** One of those that the host stands for, if any is known. */
  address?: Address;
}

const portMax = 65_535;
const hostAndPort = /^(\[.+\]|[^:]+|.+\/\d+):(\d+)$/;

/** Reads `wiki.corp`, `*.corp`, `10.0.0.7` or `10.0.0.0/8`, each perhaps with `:PORT`. Undefined for anything else. */
export function parsePrivateHost(entry: string): PrivateHost | undefined {
  const [, written = entry, digits] = hostAndPort.exec(entry) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  if (port !== undefined && (port < 1 || port > portMax)) return undefined;
  const host = written.replace(/^\[(.+)\]$/, "$1");
  const range = rangeOf(host);
  if (range) return { kind: "range", range, port };
  const name = nameOf(host.replace(/^\*\./, ""));
  if (name === undefined) return undefined;
  return host.startsWith("*.") ? { kind: "subdomains", of: name, port } : { kind: "name", name, port };
}

export function covers(entry: PrivateHost, { host, port, address }: Target): boolean {
  if (entry.port !== undefined && entry.port !== port) return false;
  switch (entry.kind) {
    case "name":
      return host === entry.name;
    case "subdomains":
      return host.endsWith(`.${entry.of}`);
    case "range":
      return address !== undefined && isWithin(address, entry.range);
  }
}

function rangeOf(text: string): [Address, number] | undefined {
  const [, written = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  // Node's test too, because ipaddr.js would read `10.1` as 10.0.0.1, and `010.0.0.1` as 8.0.0.1.
  if (!isIP(written) || !ipaddr.isValid(written)) return undefined;
  if (bits !== undefined) return ipaddr.isValidCIDR(text) ? ipaddr.parseCIDR(text) : undefined;
  const address = destinationOf(written);
  return [address, address.toByteArray().length * 8];
}

function nameOf(text: string): string | undefined {
  // `domainToASCII` would drop a path, and the entry would then cover more than it seems to.
  if (/[\s/\\?#@:]/.test(text)) return undefined;
  const name = domainToASCII(text).replace(/\.$/, "");
  return /^[\w-]+(\.[\w-]+)*$/.test(name) && !isIP(name) ? name : undefined;
}
