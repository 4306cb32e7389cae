import { calls, says, startMockAnthropic, startMockConnector } from "@roundtrip/testkit";
import { createAuthority, startProxy, startTlsFront } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { clientOf } from "./api-fixtures";
import { admin, emptyFolder, launched, started } from "./cli-fixtures";

async function kept(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** The built product in a company: its provider and its shop have names that only the proxy knows. */
async function startCompany({ trusted }) {
  const authority = await createAuthority(await emptyFolder(), ["provider.test", "shop.test", "127.0.0.1"]);
  const [mock, shop] = [await kept(startMockAnthropic()), await kept(startMockConnector())];
  const secured = async ({ url }) => (await kept(startTlsFront(authority, Number(new URL(url).port)))).port;
  const routes = { "provider.test:443": await secured(mock), "shop.test:443": await secured(shop) };
  const proxy = await kept(startProxy({ routes, credentials: "roundtrip:p@ss" }));
  const address = `127.0.0.1:${proxy.port}`;
  const env = trusted
    ? {
        https_proxy: `https://roundtrip:p%40ss@127.0.0.1:${await secured({ url: `http://${address}` })}`,
        NODE_EXTRA_CA_CERTS: authority.file,
      }
    : { HTTPS_PROXY: `http://roundtrip:p%40ss@${address}` };
  const product = await started({ env });
  await product.apply(`
providers:
  - { name: mock, kind: anthropic, baseUrl: "https://provider.test", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }
users: [{ email: ${admin}, role: admin }]
connectors:
  - name: shop
    kind: http
    baseUrl: https://shop.test
    tools: [{ name: close, description: Close the shop., method: POST, path: /close, input: { type: object } }]
agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [shop.*] }]
rules: [{ name: shop, tool: shop.*, effect: allow }]
`);
  const client = clientOf(product.url, { authorization: `Bearer ${await product.token(admin)}` });
  const discover = async () => (await client.mutate("providers.discover", { provider: "mock" })).text();
  return { mock, shop, proxy, client, discover };
}

test("web and worker go out through the proxy, trust the private CA, send the recorded bytes and stop at once", async () => {
  const { mock, shop, proxy, client, discover } = await startCompany({ trusted: true });
  expect(await discover()).toContain("claude-haiku-4-5");

  mock.script(calls("shop__close"), says("Closed."));
  const threadId = await client.newThread();
  const { id } = await client.runOnce("done", await client.say(threadId, "Schließen, bitte 🙏"));
  const recorded = await (await client.send("GET", `/runs/${id}/requests/1/body`)).arrayBuffer();
  expect(mock.requests[0].bytes).toEqual(Buffer.from(recorded));
  expect(mock.requests[0].headers).not.toHaveProperty("proxy-authorization");
  expect(shop.requests).toMatchObject([{ method: "POST", url: "/close" }]);
  expect(new Set(proxy.seen)).toEqual(new Set(["CONNECT provider.test:443", "CONNECT shop.test:443"]));

  mock.script(says("A reply that never ends", { fault: { after: 1, next: "hang" } }));
  const runId = await client.say(threadId, "And now?");
  const request = await mock.received(3);
  await client.json("POST", `/runs/${runId}/stop`);
  await request.closed;
  await client.runOnce("stopped", runId);
});

test("without the CA, a run fails at its first request, costs nothing and names the fix", async () => {
  const { mock, client, discover } = await startCompany({ trusted: false });
  const advice = /certificate of the server at provider\.test is not trusted.*NODE_EXTRA_CA_CERTS/;
  expect(await discover()).toMatch(advice);

  const run = await client.runOnce("failed", await client.say(await client.newThread(), "Hello"));
  expect(run).toMatchObject({ requestCount: 1, costMicroUsd: 0 });
  expect(JSON.stringify(run)).toMatch(advice);
  expect(mock.requests).toEqual([]);
});

test.each([
  ["HTTPS_PROXY", "http://me:hunter2@proxy.test:port"],
  ["NODE_EXTRA_CA_CERTS", "absent.pem"],
])("a bad %s ends the start with advice, and without the password", async (name, value) => {
  const { code, stderr } = await launched(["start"], { ROUNDTRIP_DATA_DIR: await emptyFolder(), [name]: value }).ended;
  expect(code).toBe(1);
  expect(stderr).toContain(`Set ${name} to`);
  expect(stderr).not.toContain("hunter2");
});
