import fc from "fast-check";
import { expect, test } from "vitest";
import { seal, unseal } from "./crypto";

test("sealed text opens with its own secret and owner, and no other", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      const sealed = seal("secret", "owner", text);
      expect(unseal("secret", "owner", sealed)).toBe(text);
      expect(unseal("another", "owner", sealed)).toBeNull();
      expect(unseal("secret", "another", sealed)).toBeNull();
      expect(seal("secret", "owner", text)).not.toEqual(sealed);
    }),
    { seed: 1 },
  );
});

test("a changed or cut seal does not open", () => {
  const sealed = seal("secret", "owner", "a key");
  for (const [index, byte] of sealed.entries()) {
    expect(unseal("secret", "owner", sealed.with(index, byte ^ 1))).toBeNull();
    expect(unseal("secret", "owner", sealed.subarray(0, index))).toBeNull();
  }
});
