import type { Service } from "@roundtrip/service";
import ipaddr from "ipaddr.js";

/**
 * Where a request came from, for counting wrong passwords. Each proxy, and lastly this process, appends its peer to
 * X-Forwarded-For. Whatever stands before those entries was written by the client, and is never believed.
 */
export function clientAddress({ settings }: Pick<Service, "settings">, headers: Pick<Headers, "get">): string {
  const hops = (headers.get("x-forwarded-for") ?? "").split(",");
  const hop = hops[Math.max(0, hops.length - 1 - settings.proxies)] ?? "";
  // Some proxies add the port.
  const text = hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  if (!ipaddr.isValid(text)) return "unknown";
  const address = ipaddr.process(text);
  // One IPv6 subscriber has a whole /64 to choose from.
  return address.kind() === "ipv4" ? `${address}` : `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`)}/64`;
}
