import fc from "fast-check";
import { expect, test } from "vitest";
import { providerNameOf } from "./names";

test("every tool has a name of its own that providers take", () => {
  const part = (letters) =>
    fc.tuple(
      fc.constantFrom("", "x".repeat(62)),
      fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 3 }),
    );
  const owners = new Map();
  fc.assert(
    fc.property(part("a_-é"), part("a_.é"), (connector, tool) => {
      const name = providerNameOf(connector.join(""), tool.join(""));
      const owner = `${connector.join("")}.${tool.join("")}`;
      expect(name).toMatch(/^[\w-]{1,64}$/);
      expect(owners.get(name) ?? owner).toBe(owner);
      owners.set(name, owner);
    }),
    { seed: 1, numRuns: 5_000 },
  );
});

test("an ordinary name stays readable", () => {
  expect(providerNameOf("shop", "get_order")).toBe("shop__get_order");
  expect(providerNameOf("shop", "get.order")).toMatch(/^shop_get_order_[0-9a-f]{12}$/);
});
