import { expect, test } from "vitest";
import { clientAddress } from "./address";

test.each([
  [0, "198.51.100.7, 192.0.2.1", "192.0.2.1"],
  [1, "198.51.100.7, 192.0.2.1, 10.0.0.2", "192.0.2.1"],
  [2, "192.0.2.1", "192.0.2.1"],
  [1, "192.0.2.1:51234, 10.0.0.2", "192.0.2.1"],
  [0, "::ffff:192.0.2.1", "192.0.2.1"],
  [1, "[2001:db8:0:1:a:b:c:d]:443, ::1", "2001:db8:0:1::/64"],
  [1, "<script>, 10.0.0.2", "unknown"],
  [0, "", "unknown"],
])("behind %i proxies, %j comes from %s", (proxies, forwarded, address) => {
  expect(clientAddress({ settings: { proxies } }, new Headers({ "x-forwarded-for": forwarded }))).toBe(address);
});
