import { createServer } from "node:http";
import { listenOnLoopback, startProxy } from "@roundtrip/testkit/network";
import { startIdentityProvider } from "@roundtrip/testkit/oidc";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { discover } from "./discovery";
import { refusesClient } from "./exchange";

const routes = {};
let proxy;

beforeAll(async () => {
  proxy = await startProxy({ routes });
  for (const name of ["HTTP_PROXY", "http_proxy"]) vi.stubEnv(name, `http://127.0.0.1:${proxy.port}`);
  for (const name of ["NO_PROXY", "no_proxy"]) vi.stubEnv(name, "127.0.0.1");
});

afterAll(() => proxy.close());

/** The issuer of a server that gives every request the same answer. */
async function serving(answer) {
  const server = await listenOnLoopback(createServer((_, response) => response.end(answer(issuer))));
  const issuer = `http://127.0.0.1:${server.port}`;
  onTestFinished(() => server.close());
  return issuer;
}

const documentOf = (issuer, change = {}) =>
  JSON.stringify({ issuer, authorization_endpoint: issuer, token_endpoint: issuer, jwks_uri: issuer, ...change });

test("the provider is reached through the outbound proxy", async () => {
  const redirectUri = "http://127.0.0.1/back";
  const provider = await startIdentityProvider({ issuer: "http://id.test", redirectUri });
  onTestFinished(() => provider.close());
  routes["id.test:80"] = provider.port;

  const metadata = await discover(provider.issuer);
  expect(await refusesClient({ ...provider, metadata, redirectUri })).toBe(false);
  expect(proxy.seen).toEqual(["GET http://id.test/.well-known/openid-configuration", "POST http://id.test/token"]);
});

test("an issuer may end in a slash", async () => {
  const issuer = await serving((own) => documentOf(`${own}/`));
  expect(await discover(issuer)).toMatchObject({ issuer: `${issuer}/` });
});

test.each([
  ["is no discovery document", () => "<html>"],
  ["names another issuer", (own) => documentOf(`${own}/tenant`)],
  ["has no valid authorization_endpoint", (own) => documentOf(own, { authorization_endpoint: "javascript:1" })],
  ["sent too much", () => " ".repeat(2_000_000)],
])("a provider is refused that %s", async (problem, answer) => {
  await expect(discover(await serving(answer))).rejects.toThrow(problem);
});
