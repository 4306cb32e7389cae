import { startMockConnector } from "@roundtrip/testkit";
import { startProxy } from "@roundtrip/testkit/network";
import { openDocuments, webFetchTool } from "@roundtrip/tools";
import { expect, onTestFinished, test } from "vitest";
import { openWebNetwork } from "./outbound-web";

const context = { signal: new AbortController().signal, mask: String };

/** Names are looked up in `names` alone, and the proxy leads only to the test's own server. */
async function behindProxy({ names = {}, privateHosts = [], env = {} } = {}) {
  const site = await startMockConnector();
  const port = Number(new URL(site.url).port);
  const proxy = await startProxy({ routes: { "news.example:80": port, "wiki:80": port }, credentials: "us:word" });
  const documents = openDocuments();
  onTestFinished(() => Promise.all([site.close(), proxy.close(), documents.close()]));
  const dialled = [];
  const direct = {
    resolve: async (name) => names[name] ?? [],
    async dial(addresses) {
      dialled.push(...addresses);
      throw new Error("No direct connections");
    },
  };
  const address = `http://us:word@127.0.0.1:${proxy.port}`;
  const network = openWebNetwork({ HTTP_PROXY: address, HTTPS_PROXY: address, ...env }, direct);
  const tool = webFetchTool({ network, privateHosts }, documents);
  return { site, proxy, dialled, fetch: async (url) => (await tool.run({ url }, context)).text };
}

test("a name that only the proxy can look up goes through it, and the site never sees the proxy's password", async () => {
  const { fetch, site, proxy, dialled } = await behindProxy();
  expect(await fetch("http://news.example/a")).toBe('{"ok":true}');
  expect({ seen: proxy.seen, dialled }).toEqual({ seen: ["GET http://news.example/a"], dialled: [] });
  expect(site.requests[0].headers).not.toHaveProperty("proxy-authorization");
});

test.each(["http://10.0.0.7/", "http://inside.example/", "http://wiki/", "http://db.internal./"])(
  "%s is kept from the proxy, also after a redirect",
  async (url) => {
    const { fetch, site, proxy } = await behindProxy({ names: { "inside.example": ["10.0.0.7"] } });
    site.script({ status: 302, headers: { location: url } });
    expect(await fetch(url)).toContain("Only public addresses");
    expect(await fetch("http://news.example/")).toContain("Only public addresses");
    expect(proxy.seen).toEqual(["GET http://news.example/"]);
  },
);

test("an internal name that is listed goes through the proxy", async () => {
  const { fetch } = await behindProxy({ privateHosts: ["wiki"] });
  expect(await fetch("http://wiki/")).toBe('{"ok":true}');
});

test("the proxy's refusal is told as the proxy's", async () => {
  const { fetch } = await behindProxy();
  expect(await fetch("https://other.example/")).toMatch(/The proxy at .* does not allow other.example \(403\)/);
});

test("NO_PROXY sends a host the direct way, and does not lift the guard", async () => {
  const names = { "wiki.corp": ["10.0.0.7"], "db.corp": ["10.0.0.8"] };
  const { fetch, proxy, dialled } = await behindProxy({
    names,
    privateHosts: ["wiki.corp"],
    env: { NO_PROXY: "corp" },
  });
  expect(await fetch("http://wiki.corp/")).toContain("No direct connections");
  expect(await fetch("http://db.corp/")).toContain("Only public addresses");
  expect({ seen: proxy.seen, dialled }).toEqual({ seen: [], dialled: ["10.0.0.7"] });
});
