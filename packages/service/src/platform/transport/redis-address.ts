import { isIP } from "node:net";

export interface RedisAddress {
  host: string;
  port: number;
  username: string;
  password: string;
  db: number;
  tls?: { servername: string | undefined };
}

const defaultPort = 6379;

/** Null unless `text` is `redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB]`. The driver would guess at anything else. */
export function parseRedisUrl(text: string): RedisAddress | null {
  if (!/^rediss?:\/\//.test(text)) return null;
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    if (!hostname || search || hash || !/^(\/\d{0,9})?$/.test(pathname)) return null;
    const host = hostname.replace(/^\[(.*)\]$/, "$1");
    return {
      host,
      port: Number(port || defaultPort),
      username: decodeURIComponent(username),
      password: decodeURIComponent(password),
      db: Number(pathname.slice(1)),
      // Hosted Redis is often routed by this name, which Node does not send unasked.
      ...(protocol === "rediss:" && { tls: { servername: isIP(host) ? undefined : host } }),
    };
  } catch {
    return null;
  }
}
