import { expect, test } from "vitest";
import { installed } from "../setup/fixture";
import { hashPassword } from "./passwords";
import { authenticate, personById } from "./sign-in";
import { createToken, personByToken } from "./tokens";

const users = `users:
  - { email: Ada@Example.com, role: admin, groups: [finance], password: "café au lait" }
  - { email: robot@example.com }`;

test("a person signs in with their email in any case and their password in any Unicode spelling", async () => {
  const { service, apply, dump } = await installed();
  await apply(users);

  const ada = await authenticate(service, " ADA@example.com", "café au lait".normalize("NFD"));

  expect(ada).toEqual({ id: expect.any(String), email: "ada@example.com", role: "admin", groups: ["finance"] });
  expect(await personById(service, ada.id)).toEqual(ada);
  expect(await dump()).not.toContain("au lait");
});

test("wrong, unknown and malformed credentials find nobody", async () => {
  const { service, apply } = await installed();
  await apply(users);
  for (const [email, password] of [
    ["ada@example.com", "Café au lait"],
    ["ada@example.com", "x".repeat(5_000)],
    ["nobody@example.com", "café au lait"],
    ["robot@example.com", ""],
    ["ada\0@example.com", "\0"],
    ["\ud800@example.com", "\ud800"],
  ]) {
    expect(await authenticate(service, email, password)).toBeNull();
  }
  for (const text of ["", "\0", "\ud800", crypto.randomUUID()]) {
    expect(await personById(service, text)).toBeNull();
    expect(await personByToken(service, text)).toBeNull();
  }
});

test("a token stands for its user as they are now, and is stored only as a hash", async () => {
  const { service, apply, dump } = await installed();
  await apply(users);

  const token = await createToken(service, "Robot@example.com");
  await apply("users: [{ email: robot@example.com, groups: [support] }]");

  expect(token).toMatch(/^rt_[\w-]{43}$/);
  expect(await personByToken(service, token)).toMatchObject({ email: "robot@example.com", groups: ["support"] });
  expect(await dump()).not.toContain(token.slice(3));
  await expect(createToken(service, "nobody@example.com")).rejects.toThrow("No user has the email nobody@example.com");
  await expect(createToken(service, "\0")).rejects.toMatchObject({ code: "invalid_input" });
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
