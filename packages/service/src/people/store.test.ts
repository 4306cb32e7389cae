import { expect, test } from "vitest";
import { changePassword } from "./account";
import { password, signIn, team } from "./fixture";

const bobWith = (password) => `users: [{ email: bob@example.com, groups: [support], password: ${password} }]`;

test("a file's password replaces a person's own choice only when the file's has changed", async () => {
  const { service, apply, signedIn, isSignedIn } = await team();
  const opens = async (password) => (await signIn(service, "bob@example.com", password)) !== null;
  const bob = await signedIn("bob");
  await changePassword.call(bob, { current: password, password: "his own choice" });

  await apply(bobWith("only a dry run"), { dryRun: true });
  expect((await apply(bobWith(password))).changes).toEqual([]);
  expect([await isSignedIn(bob), await opens("his own choice"), await opens(password)]).toEqual([true, true, false]);

  expect((await apply(bobWith("a newer one"))).changes).toHaveLength(1);
  expect([await isSignedIn(bob), await opens("a newer one")]).toEqual([false, true]);
});

test("a file that caught up with a person's password leaves their next one alone", async () => {
  const { apply, signedIn } = await team();
  const bob = await signedIn("bob");

  for (const [current, next] of [
    [password, "his second one"],
    ["his second one", "his third one"],
  ]) {
    expect((await apply(bobWith(current))).changes).toEqual([]);
    await changePassword.call(bob, { current, password: next });
  }
  expect((await apply(bobWith("his second one"))).changes).toEqual([]);
});
