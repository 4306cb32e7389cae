import { expect, test } from "vitest";
import { password, secretOf, signIn, team } from "./fixture";
import { invitePeople, withdrawInvitation } from "./invitations";
import { createLink, inspectLink, redeemLink } from "./links";
import { getPerson, listPeople, updatePerson } from "./operations";
import { recoverAdmin } from "./recovery";

const cy = { email: "cy@example.com" };
const bob = { email: "bob@example.com" };
const gone = { code: "not_found" };
const outcomes = ({ rows }) => rows.map(({ outcome }) => outcome);

test("an invitation brings a person in with their role and groups, once, and its secret is stored nowhere", async () => {
  const { service, ada, stranger } = await team();
  const { rows } = await invitePeople.call(ada, { list: "Cy <Cy@example.com>", role: "reviewer", groups: ["Finance"] });
  const secret = secretOf(rows[0].link);
  expect(rows[0].link.url).toBe(`${service.settings.url}/set-password#${secret}`);
  expect(await getPerson.call(ada, cy)).toMatchObject({ status: "invited" });
  expect(await inspectLink.call(stranger, { secret })).toEqual({ ...cy, invited: true });
  const stored = await service.pool.query(
    "SELECT l::text FROM password_links l UNION ALL SELECT a::text FROM audit_entries a",
  );
  expect(JSON.stringify(stored.rows)).not.toContain(secret);

  await expect(redeemLink.call(stranger, { secret, password: "short" })).rejects.toThrow("A password needs 8");
  const uses = await Promise.allSettled([1, 2, 3].map(() => redeemLink.call(stranger, { secret, password })));

  expect(uses.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected", "rejected"]);
  expect(await signIn(service, cy.email, password)).toMatchObject({ role: "reviewer", groups: ["finance"] });
  expect(await getPerson.call(ada, cy)).toMatchObject({ status: "active", linkExpiresAt: null });
});

test("a mixed list invites the new, changes nobody else, and accounts for every line, as its dry run said", async () => {
  const { ada, apply } = await team();
  await apply("users: [{ email: left@example.com, active: false }]");
  const list =
    "Email,Groups\ncy@example.com,a\nbob@example.com,a\nCY@example.com,a\ncy@example.com,b\nleft@example.com,\noops,";
  const expected = ["new", "exists", "duplicate", "invalid", "deactivated", "invalid"];

  expect(outcomes(await invitePeople.call(ada, { list, role: "admin", dryRun: true }))).toEqual(expected);
  await expect(getPerson.call(ada, cy)).rejects.toMatchObject(gone);
  const done = await invitePeople.call(ada, { list, role: "admin" });

  expect(outcomes(done)).toEqual(expected);
  expect(done.rows.filter(({ link }) => link).map(({ line }) => line)).toEqual([2]);
  expect(await getPerson.call(ada, bob)).toMatchObject({ role: "member", groups: ["support"] });
});

test("inviting again keeps a link that works, unless asked to renew it, and replaces one that has expired", async () => {
  const { service, ada, stranger } = await team();
  const invite = (more) => invitePeople.call(ada, { list: cy.email, ...more });
  const inspect = ({ rows }) => inspectLink.call(stranger, { secret: secretOf(rows[0].link) });
  const first = await invite();

  expect(outcomes(await invite())).toEqual(["pending"]);
  await inspect(first);
  const second = await invite({ renew: true });
  await expect(inspect(first)).rejects.toMatchObject(gone);

  await service.db.passwordLink.updateMany({ data: { expiresAt: new Date(0) } });
  await expect(inspect(second)).rejects.toMatchObject(gone);
  expect(await inspect(await invite())).toMatchObject(cy);
});

test("the longest list is invited whole and can be paged through, and a longer one is refused", async () => {
  const { ada } = await team();
  const list = Array.from({ length: 2_000 }, (_, n) => `person${n}@example.com`).join("\n");
  await expect(invitePeople.call(ada, { list: `${list}\n${cy.email}` })).rejects.toThrow("2,001 entries");

  const { rows } = await invitePeople.call(ada, { list });

  expect(new Set(rows.map(({ link }) => link.url)).size).toBe(2_000);
  const listed = new Set();
  for (let cursor = ""; cursor !== null; ) {
    const page = await listPeople.call(ada, { status: "invited", limit: 200, cursor });
    for (const { email } of page.items) listed.add(email);
    cursor = page.nextCursor;
  }
  expect(listed.size).toBe(2_000);
});

test("only someone who never came can be removed", async () => {
  const { ada, stranger } = await team();
  const { rows } = await invitePeople.call(ada, { list: cy.email });
  await withdrawInvitation.call(ada, cy);
  await expect(inspectLink.call(stranger, { secret: secretOf(rows[0].link) })).rejects.toMatchObject(gone);
  await expect(withdrawInvitation.call(ada, bob)).rejects.toThrow("Deactivate them instead");
});

test("a reset link changes nothing until it is used, and then ends every sign-in", async () => {
  const { service, ada, stranger, signedIn, isSignedIn } = await team();
  const secret = secretOf(await createLink.call(ada, bob));
  const laptop = await signedIn("bob");

  await redeemLink.call(stranger, { secret, password: "battery staple" });

  expect(await isSignedIn(laptop)).toBe(false);
  expect(await signIn(service, bob.email, password)).toBeNull();
  expect(await signIn(service, bob.email, "battery staple")).toMatchObject(bob);
});

test.each([{ role: "member" }, { active: false }])("an admin's links to others end with %o", async (change) => {
  const { ada, apply, stranger } = await team();
  await apply("users: [{ email: cy@example.com, role: admin }]");
  const secret = secretOf(await createLink.call(ada, cy));
  await updatePerson.call(ada, { email: "ada@example.com", ...change });
  await expect(inspectLink.call(stranger, { secret })).rejects.toMatchObject(gone);
});

test("with passwords off, an invitation only makes the person, and links neither work nor are made", async () => {
  const { service, ada, stranger } = await team();
  const secret = secretOf(await createLink.call(ada, bob));
  await service.db.signInSettings.create({ data: { passwords: false } });

  const { rows } = await invitePeople.call(ada, { list: cy.email, groups: ["finance"] });

  expect(rows[0].link).toBeUndefined();
  expect(await getPerson.call(ada, cy)).toMatchObject({ status: "invited", groups: ["finance"] });
  await expect(createLink.call(ada, cy)).rejects.toThrow("single sign-on");
  await expect(redeemLink.call(stranger, { secret, password })).rejects.toThrow("single sign-on");
});

test("recovery lets in someone who is demoted, deactivated and rate-limited, with passwords off", async () => {
  const { service, ada, stranger } = await team();
  for (let n = 0; n < 10; n++) await signIn(service, bob.email, "x".repeat(5_000));
  await updatePerson.call(ada, { ...bob, active: false });
  await service.db.signInSettings.create({ data: { passwords: false } });

  const { link, ...said } = await recoverAdmin(service, "Bob@example.com");

  expect(said).toEqual({ ...bob, outcome: "updated", passwordsWereOff: true });
  expect(await signIn(service, bob.email, password)).toMatchObject({ role: "admin", groups: ["support"] });
  expect(await redeemLink.call(stranger, { secret: secretOf(link), password })).toEqual(bob);
  expect(await recoverAdmin(service, cy.email)).toMatchObject({ outcome: "created", passwordsWereOff: false });
});
