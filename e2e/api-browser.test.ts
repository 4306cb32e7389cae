import { expect, test } from "vitest";
import { clientOf, failure, password, signInAt, useWorld } from "./api-fixtures";

const world = useWorld();

function signIn(email, givenPassword, { site = world.product.url, callbackUrl = "/agents" } = {}) {
  return signInAt(site, { email, password: givenPassword, callbackUrl });
}

async function browser(email) {
  const { cookie } = await signIn(email, password);
  return clientOf(world.product.url, { cookie });
}

async function trpcFailure(pending) {
  const response = await pending;
  const { error } = await response.json();
  expect(error.data.stack).toBeUndefined();
  return `${response.status} ${error.data.code}: ${error.message}`;
}

test.each(["127.0.0.1", "localhost"])("signing in at %s stays there, and opens both tRPC and REST", async (host) => {
  const site = world.product.url.replace("127.0.0.1", host);
  const { url, cookie, headers } = await signIn("Member@Example.com", password, { site });
  expect(url).toBe(`${site}/agents`);
  expect(headers.getSetCookie().find((line) => line.startsWith("roundtrip.session"))).toMatch(
    /HttpOnly; SameSite=Lax/i,
  );
  const client = clientOf(site, { cookie, origin: site });
  expect((await (await client.query("me")).json()).result.data).toMatchObject({ email: "member@example.com" });
  expect((await client.send("PUT", `/threads/${await client.newThread()}/files/a`, { body: "a" })).status).toBe(200);
});

test("a wrong password and an unknown email get the same answer, and no sign-in", async () => {
  const wrong = await signIn("member@example.com", "not the password");
  expect(wrong.url).toContain("error=CredentialsSignin");
  expect(wrong.cookie).not.toContain("roundtrip.session");
  for (const email of ["nobody@example.com", "a\0b"]) expect((await signIn(email, password)).url).toBe(wrong.url);
});

test("signing in never leads on to another site", async () => {
  expect((await signIn("member@example.com", password, { callbackUrl: world.mock.url })).url).toBe(world.product.url);
});

test("a damaged cookie means signed out", async () => {
  const client = clientOf(world.product.url, { cookie: "roundtrip.session=%zz.damaged" });
  expect(await trpcFailure(client.query("me"))).toMatch(/^401 UNAUTHORIZED/);
});

test("signing out ends the sign-in, for a copy of its cookie too, unless another site asks for it", async () => {
  const site = world.product.url;
  const { cookie } = await signIn("member@example.com", password);
  const csrf = await fetch(`${site}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await csrf.json()), json: "true" });
  const cookies = [cookie, ...csrf.headers.getSetCookie().map((line) => line.split(";")[0])].join("; ");
  const signOut = (origin) =>
    fetch(`${site}/api/auth/signout`, { method: "POST", headers: { cookie: cookies, origin }, body });
  const copy = clientOf(site, { cookie });

  expect([(await signOut(world.mock.url)).status, (await copy.query("me")).status]).toEqual([403, 200]);
  expect([(await signOut(site)).status, (await copy.query("me")).status]).toEqual([200, 401]);
});

test("a sign-in form of over 16 KB is refused", async () => {
  const body = new URLSearchParams({ password: "a".repeat(16 * 1024) });
  const reply = fetch(`${world.product.url}/api/auth/callback/credentials`, { method: "POST", body });
  expect(await failure(reply)).toMatch(/^413 too_large.*16 KB/);
});

test("too many wrong passwords get a 429 that says how long to wait", async () => {
  let reply = await signIn("guessed@example.com", "wrong");
  for (let tries = 0; reply.status === 401 && tries < 100; tries++)
    reply = await signIn("guessed@example.com", "wrong");
  expect(reply.status).toBe(429);
  expect(Number(reply.headers.get("retry-after"))).toBeGreaterThan(0);
});

test("with passwords off the right one is refused, until an admin is recovered", async () => {
  const oidc = { issuer: world.mock.url, clientId: "roundtrip", clientSecret: "never used" };
  await world.product.apply(JSON.stringify({ signIn: { passwords: false, oidc } }));
  const refused = await signIn("admin@example.com", password);
  expect([refused.status, refused.cookie]).toEqual([403, expect.not.stringContaining("roundtrip.session")]);

  expect(await world.product.cli("admin", "recover", "--user", "admin@example.com")).toMatchObject({ code: 0 });
  expect((await signIn("member@example.com", password)).status).toBe(200);
});

test("a changed role counts at once, without signing in again", async () => {
  await world.product.apply(`users: [{ email: lead@example.com, role: admin, password: ${password} }]`);
  const client = await browser("lead@example.com");
  expect((await client.query("providers.list")).status).toBe(200);
  await world.product.apply("users: [{ email: lead@example.com, role: member }]");
  expect(await trpcFailure(client.query("providers.list"))).toBe("403 FORBIDDEN: Only an admin can do this.");
});

test("tRPC refuses what REST refuses, in the same words", async () => {
  const { member } = world;
  const threadId = await member.newThread();
  const rest = await failure(member.send("POST", `/threads/${threadId}/messages`, { body: '{"text": ""}' }));
  expect(await trpcFailure(member.mutate("threads.send", { threadId, text: "" }))).toBe(
    rest.replace("invalid_input", "BAD_REQUEST"),
  );
  expect(await trpcFailure(member.mutate("threads.send", '{"text'))).toMatch(/^400 BAD_REQUEST/);
  const huge = { threadId, text: "a".repeat(3_000_000) };
  expect(await trpcFailure(member.mutate("threads.send", huge))).toMatch(/^413 PAYLOAD_TOO_LARGE.*2 MB/);
});

test("the sign-in form has a size limit too", async () => {
  const body = new URLSearchParams({ password: "a".repeat(100_000) });
  expect(await failure(fetch(`${world.product.url}/api/auth/callback/credentials`, { method: "POST", body }))).toMatch(
    /^413 /,
  );
});
