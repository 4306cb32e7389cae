import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unpack, unpackJson } from "../platform/packing";
import { storeBody, verifiedPieces } from "./bodies";
import { followRecipe } from "./recipe";

const piece = fc.constantFrom("", "a", "b", "é😀", "]}", "long ".repeat(200));

test("however each body follows from the last, it reads back whole and has the hash of its bytes", () => {
  const change = fc.record({ kept: fc.nat(8), added: fc.array(piece, { maxLength: 3 }), isReloaded: fc.boolean() });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
      const pieces = new Map();
      let [precedent, body, hashes] = [{ hashes: [] }, [], []];
      for (const { kept, added, isReloaded } of changes) {
        body = [...body.slice(0, -1).slice(0, kept), ...added, "]}"];
        // A commit that is refused leaves its precedent to be used again.
        storeBody(precedent, [...body.slice(0, -1), "never sent", "]}"]);
        const stored = storeBody(precedent, body);
        for (const { sha256, payload } of stored.newPieces) pieces.set(sha256.toString("base64url"), unpack(payload));
        hashes = followRecipe(hashes, unpackJson(stored.recipe));
        expect(stored.sha256).toEqual(createHash("sha256").update(body.join("")).digest());
        expect(verifiedPieces({ hashes, seq: 1, sha256: stored.sha256 }, pieces).map(String)).toEqual(body);
        precedent = isReloaded ? { hashes } : stored;
      }
    }),
    { seed: 11, numRuns: 200 },
  );
});
