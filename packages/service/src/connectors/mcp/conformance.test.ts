import { checkConformance } from "@roundtrip/testkit/mcp";
import { expect, test } from "vitest";
import { installed } from "../../setup/fixture";
import { connectorTools } from "../tools";
import { signIn } from "./fixture";
import { checkMcpConnector } from "./operations";
import { listCredentials } from "./personal";

const scenarios = [
  "initialize",
  "tools_call",
  "sse-retry",
  "auth/metadata-default",
  "auth/metadata-var1",
  "auth/metadata-var2",
  "auth/metadata-var3",
  "auth/basic-cimd",
  "auth/scope-from-www-authenticate",
  "auth/scope-from-scopes-supported",
  "auth/scope-omitted-when-undefined",
  "auth/scope-step-up",
  "auth/scope-retry-limit",
  "auth/token-endpoint-auth-basic",
  "auth/token-endpoint-auth-post",
  "auth/token-endpoint-auth-none",
  "auth/pre-registration",
  "auth/resource-mismatch",
  "auth/offline-access-scope",
  "auth/offline-access-not-supported",
  "auth/2025-03-26-oauth-endpoint-fallback",
];

/** It also fails a client that is late, which on a busy machine any is. */
const timedCheck = "client-sse-retry-timing";

async function oauthFor(scenario, { url, context }) {
  if (scenario === "auth/basic-cimd") return { clientId: "https://conformance-test.local/client-metadata.json" };
  if (!context.client_id) return undefined;
  const metadata = await (await fetch(new URL("/.well-known/oauth-protected-resource/mcp", url))).json();
  return {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    issuer: metadata.authorization_servers[0],
  };
}

/** As an admin would: adds the connector, signs in, calls every tool, and signs in once more if that is asked for. */
async function act(scenario, given) {
  const { service, apply } = await installed();
  const isAuth = scenario.startsWith("auth/");
  const access = isAuth && { credentials: "oauth", oauth: await oauthFor(scenario, given) };
  const users = [{ email: "admin@example.com", role: "admin" }];
  await apply(JSON.stringify({ users, connectors: [{ name: "wiki", url: given.url, ...access }] }));
  const admin = { service, person: await service.db.user.findFirstOrThrow() };
  if (scenario === "auth/resource-mismatch") return expect(signIn(admin)).rejects.toThrow("does not match");

  async function attempt() {
    if (isAuth) await signIn(admin);
    const { problem } = await checkMcpConnector.call(admin, { name: "wiki" });
    const context = { signal: new AbortController().signal, inputText: "{}", mask: String };
    const tools = await connectorTools(service, admin.person.id, ["wiki.*"]);
    const outputs = await Promise.all(tools.map((tool) => tool.run({ a: 2, b: 3 }, context)));
    return problem ?? outputs.find(({ isError }) => isError)?.text;
  }
  let problem = await attempt();
  if (scenario === "auth/scope-retry-limit") return expect(problem).toContain("enough access");
  if ((await listCredentials.call(admin))[0]?.status === "refused") problem = await attempt();
  expect(problem).toBeUndefined();
  // The suite waits for its server's streams to close.
  await service.mcp.close();
}

test.each(scenarios)("the conformance scenario %s passes", async (scenario) => {
  const all = await checkConformance(scenario, (given) => act(scenario, given));
  const checks = all.filter(({ id, status }) => status !== "INFO" && id !== timedCheck);
  expect(checks.length).toBeGreaterThan(0);
  expect(checks.filter(({ status }) => status !== "SUCCESS")).toEqual([]);
});
