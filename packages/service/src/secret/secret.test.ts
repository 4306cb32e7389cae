import { expect, test } from "vitest";
import { everything } from "../config/fixture";
import { sealFor, storeHeld, unsealFor } from "../connectors/mcp/credentials";
import { readHealth } from "../health/report";
import { credentialsAround } from "../providers/mask";
import { installed, serviceOn, testSecret } from "../setup/fixture";
import { isProven, proofOf } from "../sign-in/lock-out";
import { readSignIn } from "../sign-in/lookup";
import { adoptSecret, isRightSecret } from "./mark";
import { rotateSecret, sealedPlaces } from "./rotate";
import { unreadableSettings } from "./unreadable";

const next = "the secret that comes next";

async function stocked() {
  const { service, apply } = await installed();
  const { db } = service;
  await apply(everything);
  const { id: personId } = await db.user.findUniqueOrThrow({ where: { email: "ada@example.com" } });
  const holder = { connectorName: "drive", personId };
  await storeHeld(db, testSecret, holder, { token: "a-hidden-personal-token" });
  await db.credential.updateMany({ data: { sealedAttempt: sealFor(testSecret, holder, { verifier: "v" }) } });
  const proof = proofOf(testSecret, await readSignIn(db, testSecret));
  await db.identity.create({
    data: { issuer: "https://id.invalid", subject: "1", userId: personId, signedInAt: new Date(), proof },
  });
  const readable = async (by) =>
    (await credentialsAround(by, personId)).filter((text) => text.includes("hidden")).sort();
  return { service, db, holder, readable, successor: await serviceOn(service.settings.databaseUrl, next) };
}

test("rotation knows every encrypted column", async () => {
  const { service } = await installed();
  const { rows } = await service.pool.query(
    "SELECT table_name || '.' || column_name AS name FROM information_schema.columns WHERE column_name LIKE 'sealed%'",
  );
  expect(sealedPlaces.map(({ table, column }) => `${table}.${column}`).sort()).toEqual(
    rows.map(({ name }) => name).sort(),
  );
});

test("after a rotation the new secret opens all that the former did, and the former opens nothing", async () => {
  const { service, db, holder, readable, successor } = await stocked();
  const before = await readable(service);
  expect([await isRightSecret(db, next), await readable(successor)]).toEqual([false, []]);

  expect(await rotateSecret(service, next)).toEqual({ resealed: 9, unreadable: 0 });
  expect([await isRightSecret(db, next), await readable(successor)]).toEqual([true, before]);
  expect([await isRightSecret(db, testSecret), await readable(service)]).toEqual([false, []]);
  expect(unsealFor(next, holder, (await db.credential.findFirstOrThrow()).sealedAttempt)).toEqual({ verifier: "v" });
  expect(await isProven(db, next, await readSignIn(db, next))).toBe(true);
  expect(await db.auditEntry.count({ where: { action: "secret.rotated" } })).toBe(1);
});

test("a wrong secret cannot rotate, and adopting it leaves the credentials to be entered again", async () => {
  const { service, db, readable, successor } = await stocked();
  await expect(rotateSecret(successor, "yet another secret text")).rejects.toThrow("nothing was changed");
  expect(await adoptSecret(service)).toBe("unchanged");

  expect(await adoptSecret(successor)).toBe("adopted");
  expect(await isRightSecret(db, next)).toBe(true);
  const { providers, connectors } = await readHealth(successor);
  const broken = [...providers, ...connectors].filter(({ problem }) => problem?.includes("another ROUNDTRIP_SECRET"));
  expect(broken.map(({ name }) => name)).toEqual(["hosted", "drive", "store", "wiki"]);
  expect([await unreadableSettings(service), await unreadableSettings(successor)]).toEqual([
    [],
    ["mail", "webhook", "single sign-on"],
  ]);
  // Should the lost one turn up after all.
  expect(await rotateSecret(successor, "yet another secret text")).toEqual({ resealed: 0, unreadable: 9 });
  expect(await readable(service)).not.toEqual([]);
});
