import { calls, says } from "@roundtrip/testkit";
import { startMockIssuer, textResult } from "@roundtrip/testkit/mcp";
import { expect, onTestFinished, test } from "vitest";
import { stopRun } from "../../runs/operations";
import { serviceOn } from "../../setup/fixture";
import { bearerOf } from "./bearer";
import { authorize, openMcpWorld, signIn, startServer } from "./fixture";
import { getMcpConnector } from "./operations";
import { beginCredential, finishCredential, listCredentials, removeCredential, saveCredential } from "./personal";

const connector = "wiki";
const whoami = { name: "whoami", run: ({ authorization }) => textResult(`${authorization}`) };

async function open(credentials, { lifeSeconds, protocol, ...entry } = {}) {
  const [world, issuer] = await Promise.all([openMcpWorld(), startMockIssuer({ lifeSeconds })]);
  onTestFinished(() => issuer.close());
  const server = await startServer({ tools: [whoami, { name: "find" }], issuer, protocol });
  await world.connect({ url: server.url, credentials, ...entry });
  await world.startWorker();
  const status = async () => (await listCredentials.call(world.owner))[0].status;
  return { world, issuer, server, status };
}

test("a call carries its own person's token, which nobody is shown", async () => {
  const { world, issuer, server, status } = await open("token");
  const [theirs, mine] = [issuer.personalToken(), issuer.personalToken()];
  await saveCredential.call(world.other, { connector, token: theirs });
  expect(await world.use("whoami")).toMatchObject({
    status: "error",
    text: expect.stringMatching(/has given none.*\/account/),
  });

  await expect(saveCredential.call(world.owner, { connector, token: "a-wrong-token" })).rejects.toThrow(
    "does not take this token",
  );
  expect(await status()).toBe("none");
  await saveCredential.call(world.owner, { connector, token: ` Bearer ${mine}\n` });
  expect((await world.use("whoami")).status).toBe("ok");
  expect(server.calls.map(({ authorization }) => authorization)).toEqual([`Bearer ${mine}`]);
  world.mock.script(says("Keep it to yourself."));
  await world.settled(await world.send(`My token is ${mine}.`));
  const { rows } = await world.service.pool.query("SELECT encode(sealed, 'escape') FROM credentials");
  expect(JSON.stringify([rows, await world.events()])).not.toContain(mine);

  issuer.expire();
  expect(await world.use("whoami")).toMatchObject({ status: "error", text: expect.stringContaining("expired") });
  expect(await status()).toBe("refused");
  await removeCredential.call(world.owner, { connector });
  expect([await status(), await world.service.db.credential.count()]).toEqual(["none", 1]);
});

test("a sign-in is refreshed when the server refuses it, and has to be made again once the issuer does too", async () => {
  const { world, issuer, server, status } = await open("oauth");
  await signIn(world.owner);
  issuer.expire();
  expect((await world.use("whoami")).status).toBe("ok");
  expect([issuer.grants, server.calls.length]).toEqual([["authorization_code", "refresh_token"], 1]);
  const events = JSON.stringify(await world.events());
  expect(issuer.issued.filter((token) => events.includes(token))).toEqual([]);

  issuer.expire("all");
  for (const _ of [1, 2]) expect((await world.use("whoami")).text).toMatch(/Nothing was sent.*expired.*reconnect/);
  expect([issuer.grants.length, await status()]).toEqual([3, "refused"]);
  await signIn(world.owner);
  expect([(await world.use("whoami")).status, await status()]).toEqual(["ok", "connected"]);
});

test("two workers that find one token expired refresh it once, and both go on", async () => {
  const { world, issuer, server } = await open("oauth");
  await signIn(world.owner);
  const holder = { connectorName: connector, personId: world.owner.person.id };
  const services = await Promise.all([1, 2].map(() => serviceOn(world.service.settings.databaseUrl)));
  const bearers = services.map((service) => bearerOf(service, holder));
  const stale = await bearers[0].token();
  issuer.expire();

  // The issuer answers only once both have read the stale token, and the one that waits has read it again.
  let reads = 0;
  for (const { pool } of services) pool.on("acquire", () => (reads += 1));
  issuer.holdTokens(
    expect
      .poll(() => reads)
      .toBeGreaterThan(6)
      .then(() => {}),
  );
  const [first, second] = await Promise.all(bearers.map((bearer) => bearer.renew(stale)));
  expect(issuer.grants).toEqual(["authorization_code", "refresh_token"]);
  expect([second, issuer.takes(`Bearer ${first}`, server.url)]).toEqual([first, true]);
});

test("a token is refreshed ahead of its end, and an issuer that is down costs nobody their sign-in", async () => {
  const { world, issuer, status } = await open("oauth", { lifeSeconds: 0.001 });
  await signIn(world.owner);
  const bearer = bearerOf(world.service, { connectorName: connector, personId: world.owner.person.id });
  expect(await bearer.token()).not.toBe(issuer.issued[0]);
  await issuer.close();
  await expect(bearer.token()).rejects.toThrow("could not be refreshed");
  expect(await status()).toBe("connected");
  expect(await world.service.db.credential.findFirst()).toMatchObject({ refreshingUntil: null });
});

test("a sign-in is finished once, by the person who began it, with the answer of its own issuer", async () => {
  const { world, issuer } = await open("oauth");
  const answer = await authorize(world.owner);
  await expect(finishCredential.call(world.other, answer)).rejects.toThrow("someone else's");
  await finishCredential.call(world.owner, answer);
  await expect(finishCredential.call(world.owner, answer)).rejects.toThrow("used up");
  const mixedUp = { ...(await authorize(world.owner)), iss: "https://elsewhere.example.com" };
  await expect(finishCredential.call(world.owner, mixedUp)).rejects.toThrow(/issuer/i);
  expect(issuer.grants).toEqual(["authorization_code"]);
});

test("a client's secret goes to no issuer but its own", async () => {
  const oauth = { clientId: "ours", clientSecret: "a-client-secret", issuer: "https://login.example.com" };
  const { world, issuer } = await open("oauth", { oauth });
  await expect(beginCredential.call(world.owner, { connector })).rejects.toThrow(`signs people in at ${issuer.url}`);
});

test("people's tokens do not follow a connector to another address, and a member sees only their agents' connectors", async () => {
  const { world, issuer, server, status } = await open("token");
  await saveCredential.call(world.owner, { connector, token: issuer.personalToken() });
  await world.connect({ url: server.url, credentials: "token", untrusted: true });
  expect(await status()).toBe("connected");
  await world.connect({ url: `${server.url}2`, credentials: "token" });
  expect(await status()).toBe("none");

  await world.apply(`connectors: [{ name: hr, url: "${server.url}", credentials: token }]`);
  const names = async (caller) => (await listCredentials.call(caller)).map((each) => each.connector);
  expect([await names(world.owner), await names(world.other)]).toEqual([["wiki"], ["hr", "wiki"]]);
  await expect(saveCredential.call(world.owner, { connector: "hr", token: "x" })).rejects.toThrow("no connector");
});

test.each(["new", "old"])(
  "an action that waits for its token is not sent after Stop, on the %s protocol",
  async (protocol) => {
    const { world, issuer, server } = await open("oauth", { protocol });
    await signIn(world.owner);
    await world.use("whoami");
    issuer.expire();
    let release = null;
    issuer.holdTokens(new Promise((resolve) => (release = resolve)));
    world.mock.script(calls("wiki__whoami", { stopped: true }));
    const runId = await world.send("Again.");
    await expect.poll(() => issuer.grants).toContain("refresh_token");
    await stopRun.call(world.owner, { runId });
    expect((await world.settled(runId)).status).toBe("stopped");
    release();
    await world.use("find");
    expect(server.calls.map(({ input }) => input)).toEqual([{}, {}]);
  },
);

test("a token that the server quotes in a description is masked, and a change that is undone needs no review", async () => {
  const { world, issuer, server } = await open("token");
  const token = issuer.personalToken();
  const stateAfter = async (description) => {
    server.offer([{ ...whoami, description }]);
    await saveCredential.call(world.owner, { connector, token });
    const { tools } = await getMcpConnector.call(world.other, { name: connector });
    expect(JSON.stringify(tools)).not.toContain(token);
    return tools.find(({ name }) => name === "whoami").state;
  };
  expect([await stateAfter(`For ${token}`), await stateAfter("Other"), await stateAfter(`For ${token}`)]).toEqual([
    "accepted",
    "changed",
    "accepted",
  ]);
});
