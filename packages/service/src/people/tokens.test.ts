import { expect, test } from "vitest";
import { limits } from "../limits";
import { team } from "./fixture";
import { createLink } from "./links";
import { createOwnToken, createToken, listTokens, personByToken, revokeToken } from "./tokens";

test("a token stands for its user as they are now, and is stored only as a hash", async () => {
  const { service, apply, dump } = await team();

  const token = await createToken(service, "Bob@example.com");
  await apply("users: [{ email: bob@example.com, groups: [finance] }]");

  expect(token).toMatch(/^rt_[\w-]{43}$/);
  expect(await personByToken(service, token)).toMatchObject({ email: "bob@example.com", groups: ["finance"] });
  expect(await dump()).not.toContain(token.slice(3));
  await expect(createToken(service, "nobody@example.com")).rejects.toThrow("No user has the email nobody@example.com");
  await expect(createToken(service, "\0")).rejects.toMatchObject({ code: "invalid_input" });
  for (const days of [0, 1.5, 3_651, Number.NaN]) {
    await expect(createToken(service, "bob@example.com", { days })).rejects.toThrow("from 1 to 3,650");
  }
});

test("a token expires when it was told to", async () => {
  const { service, signedIn } = await team();
  const { token, createdAt, expiresAt } = await createOwnToken.call(await signedIn("bob"), { name: "CI", days: 7 });
  expect((Date.parse(expiresAt) - Date.parse(createdAt)) / 86_400_000).toBeCloseTo(7, 2);

  await service.db.apiToken.updateMany({ data: { expiresAt: new Date(0) } });
  expect(await personByToken(service, token)).toBeNull();
});

test("only tokens that have not expired count towards the limit", async () => {
  const { service, ada } = await team();
  const create = (name) => createToken(service, "ada@example.com", { name });
  for (let n = 0; n < limits.tokensPerPersonMax; n++) await create(n === 0 ? "old" : "live");
  await expect(create("new")).rejects.toThrow("at most 200 tokens");

  await service.db.apiToken.updateMany({ where: { name: "old" }, data: { expiresAt: new Date(0) } });
  expect(await personByToken(service, await create("new"))).not.toBeNull();
  expect((await listTokens.call(ada, {})).items).toHaveLength(limits.tokensPerPersonMax);
});

test("a token's use is noted, but not with every request", async () => {
  const { service, ada } = await team();
  const token = await createToken(service, "ada@example.com");
  const lastUse = async () => (await listTokens.call(ada, {})).items[0].lastUsedAt;
  expect(await lastUse()).toBeNull();

  await personByToken(service, token);
  const first = await lastUse();
  await personByToken(service, token);

  expect(first).not.toBeNull();
  expect(await lastUse()).toBe(first);
});

test("a token can make neither a token nor a link to its own person's password", async () => {
  const { service } = await team();
  const script = { service, person: await personByToken(service, await createToken(service, "ada@example.com")) };
  await expect(createOwnToken.call(script, { name: "longer" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(createLink.call(script, { email: "ADA@example.com" })).rejects.toMatchObject({ code: "forbidden" });
});

test("people see and revoke their own tokens, and admins anyone's", async () => {
  const { service, ada, signedIn, audited } = await team();
  const bob = await signedIn("bob");
  const [one, two] = [await createOwnToken.call(bob, { name: "one" }), await createOwnToken.call(bob, { name: "two" })];
  await createToken(service, "ada@example.com");
  const [adas] = (await listTokens.call(ada, {})).items;

  await expect(listTokens.call(bob, { email: "ada@example.com" })).rejects.toMatchObject({ code: "forbidden" });
  for (const tokenId of [adas.id, "\0"])
    await expect(revokeToken.call(bob, { tokenId })).rejects.toMatchObject({ code: "not_found" });
  expect((await listTokens.call(ada, { email: "bob@example.com" })).items).toMatchObject([
    { name: "two" },
    { name: "one" },
  ]);

  await revokeToken.call(bob, { tokenId: one.id });
  await revokeToken.call(ada, { tokenId: two.id });
  expect([await personByToken(service, one.token), await personByToken(service, two.token)]).toEqual([null, null]);
  expect(await audited("token.revoked")).toMatchObject([
    { actor: "bob@example.com" },
    { actor: "ada@example.com", before: { name: "two" } },
  ]);
});
