import { createHash, randomUUID } from "node:crypto";
import { type Account, startIdentityProvider } from "@roundtrip/testkit/oidc";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../limits";
import { erasePerson } from "../people/erase";
import { password, secretOf } from "../people/fixture";
import { invitePeople } from "../people/invitations";
import { redeemLink } from "../people/links";
import { personBySignIn } from "../people/sign-in";
import { createToken, personByToken } from "../people/tokens";
import { currentMask } from "../providers/mask";
import { installed } from "../setup/fixture";
import { checkSignIn, getSignIn, saveSignIn, unlinkIdentity } from "./operations";
import { allowPasswords, passwordsAllowed } from "./passwords";
import { SignInRefusal } from "./refusal";
import { beginSingleSignOn, finishSingleSignOn, redirectUriOf } from "./single-sign-on";

const root = { email: "root@example.com", role: "admin" };
const verified = (name, claims = {}) => ({ sub: name, email: `${name}@example.com`, email_verified: true, ...claims });

async function site(settings = {}, { users = [root], claimsInIdToken = false } = {}) {
  const world = await installed();
  const { service } = world;
  const redirectUri = redirectUriOf(service);
  const provider = await startIdentityProvider({ redirectUri, claimsInIdToken });
  onTestFinished(() => provider.close());
  const { issuer, clientId, clientSecret } = provider;
  const oidc = { issuer, clientId, clientSecret, scopes: ["email", "groups"], ...settings };
  await world.apply(JSON.stringify({ users, signIn: { oidc } }));

  /** Does a browser's part, up to its return. */
  async function visit(account: Account) {
    provider.answerAs(account);
    const { endpoint, clientId, scope } = await beginSingleSignOn(service);
    const [state, nonce, codeVerifier] = [randomUUID(), randomUUID(), randomUUID().repeat(2)];
    const query = new URLSearchParams({
      client_id: clientId,
      redirect_uri: redirectUri,
      response_type: "code",
      code_challenge: createHash("sha256").update(codeVerifier).digest("base64url"),
      code_challenge_method: "S256",
      ...{ scope, state, nonce },
    });
    return { query: (await provider.authorize(`${endpoint}?${query}`)).searchParams, state, nonce, codeVerifier };
  }

  /** The person who is now signed in, or the reason for the refusal. */
  const finish = (back) =>
    finishSingleSignOn(service, back, "127.0.0.1").then(
      (signedIn) => personBySignIn(service, signedIn),
      (error) => (error instanceof SignInRefusal ? error.reason : Promise.reject(error)),
    );
  const view = () => getSignIn.call(world.admin, undefined);
  return {
    ...world,
    ...{ provider, oidc, visit, finish, view },
    signIn: async (account: Account) => finish(await visit(account)),
    save: async (entry) => saveSignIn.call(world.admin, { ...entry, baseRevision: (await view()).revision }),
    audited: async (action) =>
      (await service.pool.query("SELECT * FROM audit_entries WHERE action = $1 ORDER BY id", [action])).rows,
  };
}

test.each([true, false])(
  "role and groups follow the claims at each sign-in (ID token: %s)",
  async (claimsInIdToken) => {
    const mapping = { groups: { claim: "groups" }, roles: { claim: "realm_access.roles", admin: ["boss"] } };
    const { signIn, audited } = await site(mapping, { claimsInIdToken });

    const first = await signIn(verified("ada", { groups: ["Finance", "ops"], realm_access: { roles: ["boss"] } }));
    expect(first).toMatchObject({ email: "ada@example.com", role: "admin", groups: ["finance", "ops"] });
    expect(await signIn(verified("ada", { groups: "ops" }))).toMatchObject({ id: first.id, role: "member" });
    expect(await audited("person.updated")).toMatchObject([
      {
        actor: "single sign-on",
        before: { role: "admin", groups: ["finance", "ops"] },
        after: { role: "member", groups: ["ops"] },
      },
    ]);
  },
);

test("an address that is not verified neither opens an account nor reserves one", async () => {
  const { signIn, service, view, audited } = await site();

  for (const name of ["root", "newcomer"]) {
    for (const email_verified of [false, "false", undefined]) {
      expect(await signIn(verified(name, { email_verified }))).toBe("unverified");
    }
  }
  expect(await signIn({ sub: "nameless" })).toBe("no_email");
  expect([await service.db.user.count(), await service.db.identity.count()]).toEqual([1, 0]);
  expect((await view()).failure.message).toContain("no email for the subject nameless");
  expect(await audited("sign_in.failed")).not.toEqual([]);
  expect(await signIn(verified("root", { email: "Root@Example.com" }))).toMatchObject(root);
});

test("trusting a provider's addresses covers its silence, and not its denial", async () => {
  const { signIn } = await site({ trustEmails: true });

  expect(await signIn(verified("root", { email_verified: false }))).toBe("unverified");
  expect(await signIn(verified("root", { email_verified: undefined }))).toMatchObject(root);
});

test("a person is their subject, whoever holds their address later", async () => {
  const { signIn, admin } = await site();
  const { id } = await signIn(verified("ada"));

  expect(await signIn(verified("ada", { email: root.email }))).toMatchObject({ id, email: "ada@example.com" });
  expect(await signIn(verified("ada", { sub: "successor" }))).toBe("taken");
  await unlinkIdentity.call(admin, { email: "ada@example.com" });
  expect(await signIn(verified("ada", { sub: "successor" }))).toMatchObject({ id });
});

test("other domains, people without a role or an account, and the deactivated stay out", async () => {
  const { signIn, apply } = await site(
    { domains: ["@Example.com"], createAccounts: false, roles: { claim: "groups", member: ["staff"] } },
    { users: [root, { email: "ada@example.com" }, { email: "eve@sub.example.com" }] },
  );
  const staff = { groups: ["staff"] };

  expect(await signIn(verified("eve", { ...staff, email: "eve@sub.example.com" }))).toBe("domain");
  expect(await signIn(verified("bob", staff))).toBe("no_account");
  expect(await signIn(verified("ada"))).toBe("no_role");
  expect(await signIn(verified("ada", staff))).toMatchObject({ role: "member" });
  expect(await signIn(verified("ada", { ...staff, email: "ada@example.org" }))).toBe("domain");
  await apply("users: [{ email: ada@example.com, active: false }]");
  expect(await signIn(verified("ada", staff))).toBe("deactivated");
});

test("someone who has been erased gets no new account", async () => {
  const { signIn, apply, admin } = await site();
  await signIn(verified("ada"));
  await apply("users: [{ email: ada@example.com, active: false }]");
  await erasePerson.call(admin, { email: "ada@example.com" });
  expect(await signIn(verified("ada"))).toBe("no_account");
});

test("mapping never demotes the last admin", async () => {
  const { signIn, audited } = await site({ roles: { claim: "groups", admin: ["boss"] } });

  expect(await signIn(verified("root"))).toMatchObject({ role: "admin" });
  expect(await audited("role.kept")).toMatchObject([{ subject: root.email, after: { claimed: "member" } }]);
  await signIn(verified("ada", { groups: ["boss"] }));
  expect(await signIn(verified("root"))).toMatchObject({ role: "member" });
});

test("single sign-on does not get round set-up", async () => {
  const { signIn, service } = await site({ roles: { claim: "groups", admin: ["boss"] } }, { users: [] });

  expect(await signIn(verified("ada", { groups: ["boss"] }))).toBe("not_set_up");
  expect(await service.db.user.count()).toBe(0);
});

test("a code works once, and only with its own state, nonce and verifier", async () => {
  const { visit, finish } = await site();
  const other = randomUUID().repeat(2);

  expect(await finish({ ...(await visit(verified("ada"))), state: other })).toBe("expired");
  expect(await finish({ ...(await visit(verified("ada"))), nonce: other })).toBe("rejected");
  expect(await finish({ ...(await visit(verified("ada"))), codeVerifier: other })).toBe("rejected");
  const back = await visit(verified("ada"));
  expect(await finish(back)).toMatchObject({ email: "ada@example.com" });
  expect(await finish(back)).toBe("rejected");
});

test("the client secret is sealed, masked, kept when omitted, and sent to no other issuer", async () => {
  const { service, admin, apply, oidc, view, signIn, audited } = await site();
  const { clientSecret, ...visible } = oidc;

  expect((await apply(JSON.stringify({ signIn: { oidc: visible } }))).changes).toEqual([]);
  expect(await signIn(verified("ada"))).toMatchObject({ role: "member" });
  const row = await service.db.signInSettings.findFirstOrThrow();
  const everything = [
    Buffer.from(row.sealedClientSecret).toString(),
    row,
    await view(),
    await audited("settings.updated"),
  ];
  expect(JSON.stringify(everything)).not.toContain(clientSecret);
  expect((await currentMask(service))(clientSecret).text).not.toContain(clientSecret);

  const moved = { ...visible, issuer: `${oidc.issuer}/other` };
  await expect(apply(JSON.stringify({ signIn: { oidc: moved } }))).rejects.toThrow(/line 1: Give the client secret/);
  await expect(checkSignIn.call(admin, moved)).rejects.toThrow("Give the client secret");
});

test("a check names what is wrong with the issuer, the client or the scopes", async () => {
  const { admin, oidc, provider } = await site();
  const check = (change) => checkSignIn.call(admin, { ...oidc, ...change });

  expect(await check({ issuer: `${oidc.issuer}/.well-known/openid-configuration` })).toEqual({ warnings: [] });
  expect(await check({ scopes: ["teams"] })).toEqual({ warnings: [expect.stringContaining('"teams"')] });
  await expect(check({ clientSecret: "wrong" })).rejects.toThrow("refuses this client ID and secret");
  await expect(check({ issuer: `${oidc.issuer}/realms/x` })).rejects.toThrow("answered 404");
  await provider.close();
  await expect(check({})).rejects.toThrow(/could not connect|broke off/);
});

test("passwords go off in the browser only after an admin has come in through the provider", async () => {
  const { service, oidc, save, signIn } = await site();
  const lockedOut = /all could be locked out/;

  await signIn(verified("ada"));
  await expect(save({ passwords: false, oidc })).rejects.toThrow(lockedOut);
  await signIn(verified("root"));
  await expect(save({ passwords: false, oidc: { ...oidc, clientId: "other" } })).rejects.toThrow(lockedOut);
  await expect(save({ passwords: false, oidc: { ...oidc, domains: ["example.org"] } })).rejects.toThrow(
    "No admin has an address",
  );
  await save({ passwords: false, oidc });
  expect(await passwordsAllowed(service.db)).toBe(false);
  await expect(save({ passwords: false })).rejects.toThrow("nobody could sign in");

  expect(await allowPasswords(service.db, "command line")).toBe(true);
  expect(await passwordsAllowed(service.db)).toBe(true);
});

test("a config file may turn passwords off unproven, with a warning, but not shut every admin out", async () => {
  const { apply, oidc } = await site();
  const off = (domains) => apply(JSON.stringify({ signIn: { passwords: false, oidc: { ...oidc, domains } } }));

  await expect(off(["example.org"])).rejects.toThrow("No admin has an address");
  expect(await off(["example.com"])).toEqual({
    changes: ["update sign-in settings"],
    warnings: [expect.stringContaining("No admin has signed in with these settings yet")],
  });
});

test("an address that only becomes another's when tidied opens no account", async () => {
  const { signIn, service, audited } = await site({}, { users: [{ email: "kate@example.com", role: "admin" }] });

  expect(await signIn(verified("other", { email: "\u212Aate@example.com" }))).toBe("no_email");
  expect(await service.db.identity.count()).toBe(0);
  expect(await audited("sign_in.failed")).toMatchObject([{ subject: "an unknown email" }]);
});

test.each([
  ["no_role", { roles: [], groups: ["b"] }, ["b"]],
  ["domain", { roles: ["staff"], groups: ["b"], email: "ada@example.org" }, ["b"]],
  [
    "too_many_groups",
    { roles: ["staff"], groups: Array.from({ length: limits.listItemsMax + 1 }, (_, n) => `g${n}`) },
    ["a"],
  ],
])("someone who is refused with %s still loses what the claims no longer grant", async (reason, claims, groups) => {
  const roles = { claim: "realm_access.roles", admin: ["adm"], member: ["staff"] };
  const { signIn, service } = await site({ domains: ["example.com"], roles, groups: { claim: "groups" } });
  const ada = ({ roles, ...rest }) => signIn(verified("ada", { ...rest, realm_access: { roles } }));
  expect(await ada({ roles: ["adm"], groups: ["a"] })).toMatchObject({ role: "admin" });
  const token = await createToken(service, "ada@example.com");

  expect(await ada(claims)).toBe(reason);
  expect(await personByToken(service, token)).toMatchObject({ role: "member", groups });
});

test("a refusal promotes nobody, makes no account and spares the last admin", async () => {
  const roles = { claim: "groups", admin: ["adm"], member: ["staff"] };
  const { signIn, service } = await site({ domains: ["example.com"], roles });
  await signIn(verified("ada", { groups: ["staff"] }));

  expect(await signIn(verified("ada", { groups: ["adm"], email: "ada@example.org" }))).toBe("domain");
  expect([await signIn(verified("root")), await signIn(verified("bob"))]).toEqual(["no_role", "no_role"]);
  expect(await service.db.user.findMany({ orderBy: { email: "asc" } })).toMatchObject([{ role: "member" }, root]);
});

test("an invitation's link ends when its person arrives through the provider", async () => {
  const { signIn, service, stranger } = await site();
  const admin = { service, person: await signIn(verified("root")) };
  const { rows } = await invitePeople.call(admin, { list: "ada@example.com" });

  await signIn(verified("ada"));
  await expect(redeemLink.call(stranger, { secret: secretOf(rows[0].link), password })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("a refusal is audited under an account only if the provider vouches for it, and the rest share one cap", async () => {
  const { signIn, audited } = await site({ createAccounts: false, roles: { claim: "groups", member: ["staff"] } });
  const { max } = limits.failuresAudited;

  await signIn(verified("root"));
  await signIn(verified("root", { email_verified: false }));
  for (let n = 0; n < max; n++) await signIn(verified(`stranger${n}`, { email_verified: n % 2 === 0 }));
  const subjects = (await audited("sign_in.failed")).map(({ subject }) => subject);
  expect(subjects).toEqual([root.email, ...Array(max).fill("an unknown email")]);
});

test("an admin's sign-in vouches only for the settings that let them in", async () => {
  const { oidc, save, signIn, view } = await site({ roles: { claim: "groups", member: ["staff"] } });
  await signIn(verified("root", { groups: ["staff"] }));

  for (const change of [
    { clientId: "other" },
    { clientSecret: "wrong" },
    { scopes: ["email"] },
    { roles: { claim: "gruops", member: ["staff"] } },
    { roles: { claim: "groups", member: ["stuff"] } },
    { groups: { claim: "groups" } },
  ]) {
    const changed = { ...oidc, ...change };
    await save({ passwords: false, oidc: { ...oidc, label: "Another label", clientSecret: undefined } });
    await expect(save({ passwords: false, oidc: changed })).rejects.toThrow("all could be locked out");
    expect((await save({ oidc: changed })).warnings).toEqual([expect.stringContaining("No admin has a password")]);
    await expect(save({ passwords: false, oidc: changed })).rejects.toThrow("all could be locked out");
    expect((await view()).isProven).toBe(false);
    expect(await save({ oidc })).toMatchObject({ isProven: true, warnings: [] });
  }
});

test("single sign-on is not removed unawares while no admin has a password", async () => {
  const { apply, save } = await site();

  await expect(save({})).rejects.toThrow("No admin has a password");
  const { warnings } = await apply("signIn: { passwords: true }", { dryRun: true });
  expect(warnings).toEqual([expect.stringContaining("none can sign in")]);
  await apply(JSON.stringify({ users: [{ ...root, password }] }));
  expect(await save({})).toMatchObject({ oidc: null, warnings: [] });
});

test("a request that waited behind its admin's demotion changes nothing", async () => {
  const { service, apply, oidc, signIn, view } = await site(
    {},
    { users: [root, { email: "ada@example.com", role: "admin" }] },
  );
  const ada = { service, person: await signIn(verified("ada")) };
  await apply("users: [{ email: ada@example.com }]");

  const baseRevision = (await view()).revision;
  await expect(saveSignIn.call(ada, { oidc, baseRevision })).rejects.toThrow("no longer an admin");
  await expect(unlinkIdentity.call(ada, { email: "ada@example.com" })).rejects.toThrow("no longer an admin");
});

test("a save does not overwrite another admin's", async () => {
  const { admin, oidc, save, view } = await site();
  const { revision } = await view();

  await save({ oidc: { ...oidc, label: "Theirs" } });
  await expect(saveSignIn.call(admin, { oidc, baseRevision: revision })).rejects.toMatchObject({ code: "conflict" });
});
