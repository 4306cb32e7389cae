import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { ServiceError } from "./errors";

type Variables = Record<string, string | undefined>;

export interface ProxyServer {
  /** The variable that named it, for messages. */
  variable: string;
  /** Without credentials, so that it may be shown. */
  url: URL;
  headers: { "proxy-authorization"?: string };
}

export interface OutboundSettings {
  /** Undefined for a target that is reached directly. */
  proxyFor(target: URL): ProxyServer | undefined;
}

const loopback = ["localhost", "127.0.0.0/8", "::1"];

/** Reads the proxy variables as curl does, and refuses a certificate file that Node would skip with only a warning. */
export function readOutboundSettings(env: Variables): OutboundSettings {
  if (env.NODE_EXTRA_CA_CERTS) requireCertificates(env.NODE_EXTRA_CA_CERTS);
  const [http, https] = [readProxy(env, "HTTP_PROXY"), readProxy(env, "HTTPS_PROXY")];
  const listed = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [];
  const exceptions = [...loopback, ...listed].map(readException);
  return {
    proxyFor(target) {
      if (exceptions.some((covers) => covers(target))) return undefined;
      return target.protocol === "https:" ? https : http;
    },
  };
}

export function readProxyHeaders(env: Variables): ProxyServer["headers"][] {
  return ["HTTP_PROXY", "HTTPS_PROXY"].flatMap((name) => {
    try {
      return readProxy(env, name)?.headers ?? [];
    } catch {
      // No request goes to a malformed address, and each one that is tried says why.
      return [];
    }
  });
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === "https:" ? "443" : "80");
}

function readProxy(env: Variables, name: string): ProxyServer | undefined {
  const variable = env[name.toLowerCase()] ? name.toLowerCase() : name;
  const text = env[variable]?.trim();
  if (!text) return undefined;
  const address = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // With a bare # or / in the password, the user's name parses as the host. The text is never quoted: it holds both.
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname !== "/" || url.search || url.hash) {
    throw new ServiceError(
      "invalid_input",
      `Set ${variable} to an http or https address such as http://USER:PASSWORD@proxy.example.com:3128, ` +
        "with any special characters in the user or password percent-encoded.",
    );
  }
  const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString("base64");
  const headers = url.username || url.password ? { "proxy-authorization": `Basic ${credentials}` } : {};
  return { variable, url: new URL(url.origin), headers };
}

/** One entry of NO_PROXY: `*`, a domain with its subdomains, an IP address or a CIDR range, perhaps with a port. */
function readException(entry: string): (target: URL) => boolean {
  if (entry === "*") return () => true;
  const [, host = entry, port] = /^(\[.+\]|[^:]+):(\d+)$/.exec(entry) ?? [];
  const covers = readRange(bare(host)) ?? readDomain(bare(host));
  return (target) => covers(bare(target.hostname)) && (port === undefined || port === portOf(target));
}

function readRange(text: string): ((host: string) => boolean) | undefined {
  const [, address = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const bitsMax = isIP(address) === 6 ? 128 : 32;
  if (!isIP(address) || Number(bits) > bitsMax) return undefined;
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? bitsMax), familyOf(address));
  return (host) => isIP(host) !== 0 && range.check(host, familyOf(host));
}

function readDomain(text: string): (host: string) => boolean {
  const domain = text.replace(/^\*?\./, "");
  return (host) => host === domain || host.endsWith(`.${domain}`);
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

/** Without the brackets of an IPv6 address or the last dot of a full name. */
function bare(host: string): string {
  return host.replace(/^\[|\]$|\.$/g, "");
}

function requireCertificates(file: string): void {
  const refusal = (cause: string): ServiceError =>
    new ServiceError("invalid_input", `Set NODE_EXTRA_CA_CERTS to a readable file of PEM certificates; ${cause}.`);
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (error) {
    throw refusal(`${file} cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const certificates = text.match(/-----BEGIN (TRUSTED |X509 )?CERTIFICATE-----[^-]*(-----END [^-]+-----)?/g);
  if (!certificates) throw refusal(`${file} holds none`);
  for (const [index, certificate] of certificates.entries()) {
    try {
      new X509Certificate(certificate);
    } catch {
      throw refusal(`certificate ${index + 1} in ${file} is damaged`);
    }
  }
}
