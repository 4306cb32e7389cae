import ipaddr from "ipaddr.js";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

const globalUnicast = ipaddr.parseCIDR("2000::/3");
const ipv4Carriers = ["::ffff:0:0/96", "64:ff9b::/96"].map((range) => ipaddr.parseCIDR(range));
/** Azure serves each machine's own configuration from this address, although it is in a public range. */
const azureHost = "168.63.129.16";

const rangeNames: Record<string, string> = {
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  carrierGradeNat: "private",
  linkLocal: "link-local",
  multicast: "multicast",
};

/** Where a connection ends up: an IPv4-mapped or NAT64 address is the IPv4 address inside it. */
export function destinationOf(text: string): Address {
  const address = ipaddr.parse(text.replace(/%.*/, ""));
  const isCarrier = ipv4Carriers.some((range) => isWithin(address, range));
  return isCarrier ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

export function isWithin(address: Address, [network, bits]: [Address, number]): boolean {
  return address.kind() === network.kind() && address.match(network, bits);
}

/** `public`, or a word for what else it is. Only plain unicast is public, so a range that nobody thought of is not. */
export function scopeOf(address: Address): string {
  const range = address.range();
  const isOrdinary = address.kind() === "ipv4" ? address.toString() !== azureHost : isWithin(address, globalUnicast);
  return range === "unicast" && isOrdinary ? "public" : (rangeNames[range] ?? "reserved");
}
