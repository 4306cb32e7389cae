import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { createAuthority, listenOnLoopback, startProxy, startTlsFront } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { connectorFetch, openOutbound, outboundFetch } from "./outbound";
import { wasNeverSent } from "./outbound-failure";

// Node reads its trusted certificates at start, so tunnels that succeed are in e2e/proxy.test.ts.

async function kept(starting) {
  const listener = await starting;
  onTestFinished(listener.close);
  return listener;
}

/** A shop behind a proxy, as http://shop.test and, with a certificate that nobody trusts, as https://shop.test. */
async function startNetwork({ answer = (response) => response.end("done"), login = "me:p%40ss%3A%C3%A9@" } = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ url: request.url, headers: request.headers, body: await text(request) });
    answer(response);
  });
  const shop = await kept(listenOnLoopback(server));
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-ca-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const secure = await kept(startTlsFront(await createAuthority(folder, ["shop.test", "127.0.0.1"]), shop.port));
  const routes = { "shop.test:80": shop.port, "shop.test:443": secure.port };
  const proxy = await kept(startProxy({ routes, credentials: "me:p@ss:é" }));
  const address = `http://${login}127.0.0.1:${proxy.port}`;
  const send = openOutbound({ HTTP_PROXY: address, HTTPS_PROXY: address });
  return { send, proxy, server, shop, secure, received };
}

async function failureOf(sending) {
  const error = await sending.then(
    () => expect.unreachable("The request succeeded"),
    (thrown) => thrown,
  );
  return { message: error.message, neverSent: wasNeverSent(error) };
}

const neverSent = (pattern) => ({ neverSent: true, message: expect.stringMatching(pattern) });
const post = { method: "POST", body: '{"note":"é\u2028"}', headers: { authorization: "Bearer shop" } };

test("plain HTTP goes through the proxy without a tunnel, unchanged", async () => {
  const { send, proxy, received } = await startNetwork();
  expect(await (await send("http://shop.test/orders?id=a%2Fb", post)).text()).toBe("done");
  expect(proxy.seen).toEqual(["POST http://shop.test/orders?id=a%2Fb"]);
  const headers = { host: "shop.test", authorization: "Bearer shop" };
  expect(received).toMatchObject([{ url: "/orders?id=a%2Fb", body: post.body, headers }]);
});

test("loopback is reached directly, and never sees the proxy's password", async () => {
  const { send, proxy, shop, received } = await startNetwork();
  await send(`http://127.0.0.1:${shop.port}`);
  expect(proxy.seen).toEqual([]);
  expect(received[0].headers).not.toHaveProperty("proxy-authorization");
});

test.each([401, 403, 503])("the target's own %i is an answer, and is asked for once", async (status) => {
  const { send, received } = await startNetwork({ answer: (response) => response.writeHead(status).end() });
  expect((await send("http://shop.test", post)).status).toBe(status);
  expect(received).toHaveLength(1);
});

test.each(["http", "https"])("a wrong proxy password for an %s target is named, not shown", async (scheme) => {
  const { send, received } = await startNetwork({ login: "me:hunter2@" });
  const failure = await failureOf(send(`${scheme}://shop.test`, post));
  expect(failure).toEqual(neverSent(`password \\(407\\)\\. Set ${scheme.toUpperCase()}_PROXY`));
  expect(failure.message).not.toContain("hunter2");
  expect(received).toEqual([]);
});

test("a request that reached the wrong server is not sent again unasked", async () => {
  const { send, received } = await startNetwork({ answer: (response) => response.writeHead(421).end() });
  expect(await failureOf(send("http://shop.test", post))).toEqual(neverSent(/does not serve shop\.test \(421\)/));
  expect(received).toHaveLength(1);
});

test("a 407 on a direct connection names the proxy variables", async () => {
  const { send, shop } = await startNetwork({ answer: (response) => response.writeHead(407).end() });
  expect(await failureOf(send(`http://127.0.0.1:${shop.port}`, post))).toEqual(neverSent(/\(407\).*HTTP_PROXY/));
});

test("an abort during a stalled handshake counts as never sent", async () => {
  const controller = new AbortController();
  const server = createTcpServer((socket) => socket.on("error", () => {}).once("data", () => controller.abort()));
  const { port } = await kept(listenOnLoopback(server));
  const sending = openOutbound({})(`https://127.0.0.1:${port}`, { ...post, signal: controller.signal });
  expect(await failureOf(sending)).toEqual(neverSent(/before it had a connection/));
});

test("a request that was given up before its connection opened is not written afterwards", async () => {
  const { server, shop, received } = await startNetwork();
  const controller = new AbortController();
  const abort = () => controller.abort();
  subscribe("undici:client:beforeConnect", abort);
  onTestFinished(() => unsubscribe("undici:client:beforeConnect", abort));
  const send = openOutbound({});
  const connected = once(server, "connection");
  const url = `http://127.0.0.1:${shop.port}`;
  expect(await failureOf(send(url, { ...post, signal: controller.signal }))).toMatchObject({ neverSent: true });
  await connected;
  await (await send(`${url}/later`)).text();
  expect(received).toMatchObject([{ url: "/later" }]);
});

test("a connector never takes over a provider's idle connection", async () => {
  const sockets = [];
  const { shop } = await startNetwork({ answer: (response) => sockets.push(response.socket) && response.end() });
  const visit = async (send) => (await send(`http://127.0.0.1:${shop.port}`)).text();
  while (new Set(sockets).size === sockets.length) await visit(outboundFetch);
  await visit(connectorFetch);
  expect(sockets.slice(0, -1)).not.toContain(sockets.at(-1));
});

test("a host that the proxy does not allow is named", async () => {
  const { send } = await startNetwork();
  expect(await failureOf(send("https://other.test"))).toEqual(neverSent(/not allow other\.test \(403\).*NO_PROXY/));
});

test.each(["http", "https"])("a proxy that is down is blamed, not the %s target", async (scheme) => {
  const { send, proxy } = await startNetwork();
  await proxy.close();
  const blamed = neverSent(`the proxy at 127.0.0.1:${proxy.port} \\(ECONNREFUSED\\)`);
  expect(await failureOf(send(`${scheme}://shop.test`))).toEqual(blamed);
});

test("an untrusted certificate gets the fix, whether it is the target's or the proxy's", async () => {
  const { send, secure, received } = await startNetwork();
  const front = `https://127.0.0.1:${secure.port}`;
  const untrusted = (peer) => neverSent(`certificate of the ${peer}.* is not trusted.*NODE_EXTRA_CA_CERTS`);
  expect(await failureOf(send("https://shop.test", post))).toEqual(untrusted("server at shop.test"));
  expect(await failureOf(send(front, post))).toEqual(untrusted("server at 127"));
  expect(await failureOf(openOutbound({ HTTPS_PROXY: front })("https://shop.test"))).toEqual(untrusted("proxy"));
  expect(received).toEqual([]);
});

test("a connection that drops before the request is written counts as never sent", async () => {
  const { port } = await kept(listenOnLoopback(createTcpServer((socket) => socket.destroy())));
  expect(await failureOf(openOutbound({})(`https://127.0.0.1:${port}`, post))).toEqual(neverSent(/the server/));
  const throughIt = openOutbound({ HTTPS_PROXY: `127.0.0.1:${port}` });
  expect(await failureOf(throughIt("https://shop.test", post))).toEqual(neverSent(/the proxy/));
});

test("a connection that drops after the request was written does not, and nothing is sent again", async () => {
  const { send, shop, received } = await startNetwork({ answer: (response) => response.destroy() });
  for (const url of ["http://shop.test", `http://127.0.0.1:${shop.port}`]) {
    expect(await failureOf(send(url, post))).toMatchObject({ neverSent: false });
  }
  expect(received).toHaveLength(2);
});

test("a refusal after a redirect does not hide that the first request arrived", async () => {
  const answer = (response) => response.writeHead(307, { location: "https://other.test" }).end();
  const { send } = await startNetwork({ answer });
  const failure = await failureOf(send("http://shop.test", post));
  expect(failure).toEqual({ neverSent: false, message: expect.stringContaining("(403)") });
});

test("a header that HTTP cannot carry is never sent, and never quoted", async () => {
  const { send } = await startNetwork();
  const failure = await failureOf(send("http://shop.test", { headers: { authorization: "hunter2\nmore" } }));
  expect(failure).toEqual(neverSent(/not valid HTTP/));
  expect(failure.message).not.toContain("hunter2");
});

test.each([
  ["before the reply", () => {}],
  ["in the middle of the reply", (response) => response.write("par")],
])("an abort %s closes the target's connection", async (_when, answer) => {
  const { send, server, received } = await startNetwork({ answer });
  const controller = new AbortController();
  const reading = send("http://shop.test", { ...post, signal: controller.signal }).then((reply) => reply.text());
  const [, response] = await once(server, "request");
  await expect.poll(() => received).toHaveLength(1);
  controller.abort();
  const [failure] = await Promise.all([failureOf(reading), once(response, "close")]);
  expect(failure.neverSent).toBe(false);
});
