import { expect, test } from "vitest";
import { limits } from "../limits";
import { installed, serviceOn } from "../setup/fixture";
import { changePassword } from "./account";
import { password, signIn, team } from "./fixture";
import { signInAllowances, spend } from "./guesses";
import { hashPassword } from "./passwords";
import { personBySignIn, recordFailedSignIn, signOut } from "./sign-in";
import { personByToken } from "./tokens";

const bob = "bob@example.com";
/** Wrong, and so long that it is refused without the cost of a hash. */
const wrong = "x".repeat(5_000);

async function guessFrom(service, address, times, email = bob) {
  const outcomes = [];
  for (let n = 0; n < times; n++) outcomes.push(await signIn(service, email, wrong, address).catch(({ code }) => code));
  return outcomes;
}

test("a person signs in with their email in any case and their password in any Unicode spelling", async () => {
  const { service, apply, dump } = await installed();
  await apply(`users: [{ email: Ada@Example.com, role: admin, groups: [finance], password: "café au lait" }]`);

  const ada = await signIn(service, " ADA@example.com", "café au lait".normalize("NFD"));

  expect(ada).toMatchObject({ email: "ada@example.com", role: "admin", groups: ["finance"] });
  expect(await dump()).not.toContain("au lait");
});

test("wrong, unknown and malformed credentials find nobody", async () => {
  const { service } = await team();
  for (const [email, given] of [
    [bob, "Correct horse"],
    ["nobody@example.com", password],
    ["ada@example.com", ""],
    ["bob\0@example.com", "\0"],
    ["\ud800@example.com", "\ud800"],
  ]) {
    expect(await signIn(service, email, given)).toBeNull();
  }
  for (const text of ["", "\0", "\ud800", crypto.randomUUID()]) {
    expect(await personBySignIn(service, { id: text })).toBeNull();
    expect(await personByToken(service, text)).toBeNull();
  }
});

test("signing out ends that sign-in and no other, and the others end when they expire", async () => {
  const { service, signedIn, isSignedIn } = await team();
  const [laptop, phone] = [await signedIn("bob"), await signedIn("bob")];

  await signOut(service, { id: laptop.person.signInId });
  expect([await isSignedIn(laptop), await isSignedIn(phone)]).toEqual([false, true]);

  await service.db.signIn.updateMany({ data: { expiresAt: new Date(0) } });
  expect(await isSignedIn(phone)).toBe(false);
});

test("changing a password needs the current one, and ends every other sign-in", async () => {
  const { service, signedIn, isSignedIn } = await team();
  const [laptop, phone] = [await signedIn("bob"), await signedIn("bob")];

  await expect(changePassword.call(laptop, { current: "a guess", password: "battery staple" })).rejects.toThrow(
    "not your current password",
  );
  await changePassword.call(laptop, { current: password, password: "battery staple" });

  expect([await isSignedIn(laptop), await isSignedIn(phone)]).toEqual([true, false]);
  expect(await signIn(service, bob, password)).toBeNull();
  expect(await signIn(service, bob, "battery staple")).not.toBeNull();
});

test("a password set by a config file ends sign-ins only if it is another", async () => {
  const { apply, signedIn, isSignedIn } = await team();
  const laptop = await signedIn("bob");
  await apply(`users: [{ email: ${bob}, password: ${password} }]`);
  expect(await isSignedIn(laptop)).toBe(true);
  await apply(`users: [{ email: ${bob}, password: battery staple }]`);
  expect(await isSignedIn(laptop)).toBe(false);
});

test("a burst of guesses at the current password gets no more than its share", async () => {
  const laptop = await (await team()).signedIn("bob");
  const guesses = Array.from({ length: 14 }, (_, n) =>
    changePassword.call(laptop, { current: `guess ${n}`, password }).catch(({ code }) => code),
  );
  expect((await Promise.all(guesses)).sort()).toEqual([...Array(10).fill("forbidden"), ...Array(4).fill("too_fast")]);
});

test("wrong passwords are counted across processes, and the refusal says when to try again", async () => {
  const { service } = await team();
  const other = await serviceOn(service.settings.databaseUrl);

  const outcomes = await Promise.all([service, other].map((process) => guessFrom(process, "192.0.2.1", 8)));

  expect(outcomes.flat().filter((outcome) => outcome === null)).toHaveLength(limits.guesses.max);
  const refusal = await signIn(service, bob, password).catch((error) => error);
  expect(refusal).toMatchObject({ code: "too_fast", message: expect.stringMatching(/Try again in \d minutes/) });
  expect(refusal.retryAfterSeconds).toBeLessThanOrEqual(limits.guesses.seconds);

  await service.db.rateLimit.updateMany({ data: { expire: 1 } });
  expect(await signIn(service, bob, password)).not.toBeNull();
});

test("an unknown email is limited like a known one", async () => {
  const { service } = await team();
  expect(await guessFrom(service, "192.0.2.1", 11, "nobody@example.com")).toEqual(
    await guessFrom(service, "192.0.2.1", 11),
  );
});

test("one stranger locks the person out nowhere else, and many only where they have never signed in", async () => {
  const { service } = await team();

  await guessFrom(service, "203.0.113.0", limits.guessesPerEmail.max + 1);
  expect(await signIn(service, bob, password, "192.0.2.1")).not.toBeNull();

  for (let n = 1; n <= 5; n++) await guessFrom(service, `203.0.113.${n}`, limits.guesses.max);
  await expect(signIn(service, bob, password, "192.0.2.2")).rejects.toMatchObject({ code: "too_fast" });
  expect(await signIn(service, bob, password, "192.0.2.1")).not.toBeNull();
});

test("one address cannot try a password on everyone", async () => {
  const { service } = await team();
  const [, perAddress] = signInAllowances(bob, "203.0.113.1", false);
  for (let n = 1; n < perAddress.max; n++) await spend(service, perAddress);

  expect(await guessFrom(service, "203.0.113.1", 1, "one@example.com")).toEqual([null]);
  expect(await guessFrom(service, "203.0.113.1", 1, "two@example.com")).toEqual(["too_fast"]);
});

test("right passwords are never limited, even many at once", async () => {
  const { service } = await team();
  const people = await Promise.all(
    Array.from({ length: limits.guesses.max + 2 }, () => signIn(service, bob, password)),
  );
  expect(people).not.toContain(null);
});

test("sign-ins are audited, without what was typed for an unknown email, and a flood only in part", async () => {
  const { service, audited } = await team();
  await signIn(service, bob, password);
  await signIn(service, "p@ssw0rd", wrong);
  await signIn(service, bob, wrong);
  expect(await audited("sign_in")).toMatchObject([
    { action: "sign_in.succeeded", actor: bob, after: { method: "password", address: "192.0.2.1" } },
    { action: "sign_in.failed", subject: "an unknown email" },
    { action: "sign_in.failed", subject: bob, after: { reason: "wrong password" } },
  ]);
  const keys = await service.db.rateLimit.findMany({ select: { key: true } });
  expect(JSON.stringify([keys, await audited("")], (key, value) => (key === "id" ? 0 : value))).not.toContain("ssw0rd");

  for (let n = 0; n < 50; n++) await recordFailedSignIn(service, { email: null, method: "password", reason: "flood" });
  const entries = await audited("sign_in.failed");
  expect(entries).toHaveLength(limits.failuresAudited.max + 1);
  expect(entries.at(-1).after).toHaveProperty("unloggedUntil");
});

test("a burst of password hashes does not keep a new database connection waiting behind it", async () => {
  const { service } = await installed();
  let hashed = 0;
  const burst = Array.from({ length: 14 }, () => hashPassword("a password").then(() => hashed++));
  expect(await service.databaseAnswers()).toBe(true);
  // With the threads flooded, the connection would come through only after all but the last four.
  expect(hashed).toBeLessThan(10);
  await Promise.all(burst);
});
