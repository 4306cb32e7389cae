import { demoTasks } from "@roundtrip/demo";
import { judge } from "@roundtrip/harness";
import { fileKindsOf, selectToolNames } from "@roundtrip/tools";
import { expect, test } from "vitest";
import { getAgent, listAgents, removeAgent } from "../agents/operations";
import { signIn } from "../people/fixture";
import { listProviders } from "../providers/operations";
import { rulesFor } from "../rules/lookup";
import { connectModel } from "./connect-model";
import { listDemoTasks } from "./demo-tasks";
import { createFirstAdmin, setupState, setupToken } from "./first-admin";
import { emptyService, installed, serviceOn } from "./fixture";
import { install } from "./install";

const password = "correct horse";
const connection = { baseUrl: "https://models.invalid", apiKey: "a-key-for-tests-only", model: "claude-sonnet-5-6" };

test("30 first sign-ups at once, over two connection pools, make exactly one admin", async () => {
  const { service, stranger } = await installed();
  const services = [service, await serviceOn(service.settings.databaseUrl)];
  const token = await setupToken(service);
  expect(await setupState.call(stranger, undefined)).toEqual({ needsAdmin: true });

  const results = await Promise.allSettled(
    Array.from({ length: 30 }, (_, n) =>
      createFirstAdmin.call(
        { service: services[n % 2], person: null },
        { token, email: `p${n}@example.com`, password },
      ),
    ),
  );

  const winners = results.filter(({ status }) => status === "fulfilled");
  expect(results.filter(({ reason }) => reason?.code === "conflict")).toHaveLength(29);
  expect(await service.db.user.findMany()).toMatchObject([{ email: winners[0].value.email, role: "admin" }]);
  expect(await signIn(service, winners[0].value.email, password)).toMatchObject({ role: "admin" });
  expect(await setupState.call(stranger, undefined)).toEqual({ needsAdmin: false });
  expect(await setupToken(service)).toBeNull();
});

test("nobody becomes the first admin without this installation's token", async () => {
  const { service, stranger } = await installed();
  const elsewhere = await emptyService();
  await install(elsewhere);
  const another = await setupToken(elsewhere);
  for (const token of ["", "wrong", "\0", another]) {
    const attempt = createFirstAdmin.call(stranger, { token, email: "a@example.com", password });
    await expect(attempt).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await service.db.user.count()).toBe(0);
});

test("an applied admin completes set-up, and an applied member can still become the first admin", async () => {
  const first = await installed();
  await first.apply("users: [{ email: a@example.com, role: admin }]");
  expect(await setupToken(first.service)).toBeNull();

  const { service, stranger, apply } = await installed();
  await apply("users: [{ email: a@example.com, groups: [support] }]");
  await createFirstAdmin.call(stranger, { token: await setupToken(service), email: " A@Example.com ", password });
  expect(await signIn(service, "a@example.com", password)).toMatchObject({ role: "admin", groups: ["support"] });
});

test("installs that race seed one demo agent and rules that allow the file tools, the shell and the web", async () => {
  const service = await emptyService();
  await Promise.all(Array.from({ length: 10 }, () => install(service)));

  expect(await service.db.agentVersion.findMany()).toMatchObject([{ definition: { model: "demo/demo-script" } }]);
  const rules = await rulesFor(service.db, { email: "a@example.com", groups: [] });
  for (const tool of [...selectToolNames(["files"]), "shell", "web_fetch", "web_search"]) {
    const files = fileKindsOf(tool)?.map((kind) => ({ kind, path: "a.txt" }));
    expect(judge(rules, { tool, input: {}, files }).effect).toBe("allow");
  }
  for (const untrusted of [undefined, true])
    expect(judge(rules, { tool: "shop.refund", input: {}, outside: true, untrusted }).effect).toBe("deny");
});

test("a restart brings back neither a removed demo nor a changed starter rule", async () => {
  const { service, admin, member, apply, dump } = await installed();
  expect(await listDemoTasks.call(member(), undefined)).toMatchObject(
    demoTasks.map(({ id, title }) => ({ id, title })),
  );
  await removeAgent.call(admin, { name: "demo" });
  await apply("rules: [{ name: starter-shell, tool: shell, effect: deny }]");
  const before = await dump();

  await install(service);

  expect(await dump()).toBe(before);
  expect(await listDemoTasks.call(member(), undefined)).toEqual([]);
});

test("connecting a model makes one Assistant for it, however often it is done", async () => {
  const { admin } = await installed();
  const connect = async (input) => (await connectModel.call(admin, input)).agent;

  expect(await Promise.all([connect(connection), connect(connection)])).toEqual(["Assistant", "Assistant"]);
  expect(await connect({ model: "claude-opus-5-6" })).toBe("Assistant (claude-opus-5-6)");
  expect(await connect({ model: "claude-opus-5-6" })).toBe("Assistant (claude-opus-5-6)");
  expect(await connect({ ...connection, name: "eu", model: "claude-opus-5-6" })).toBe("Assistant (claude-opus-5-6) 2");
  expect(await connect({ model: `org/${"x".repeat(190)}` })).toHaveLength(80);

  expect(await listAgents.call(admin, undefined)).toHaveLength(5);
  expect(await getAgent.call(admin, { name: "Assistant" })).toMatchObject({
    version: 1,
    model: "anthropic/claude-sonnet-5-6",
    tools: ["files"],
    instructions: expect.stringContaining("Never guess"),
  });
});

test("connecting keeps the provider's other models and their prices", async () => {
  const { admin, apply } = await installed();
  await apply(`providers:
    - { name: anthropic, apiKey: k, models: [{ id: own, usdPerMillionTokens: { input: 4, output: 8 } }, { id: other }] }`);

  await connectModel.call(admin, { model: "own", contextTokens: 32_000 });

  const [{ models }] = await listProviders.call(admin, undefined);
  expect(models).toMatchObject([
    { id: "own", contextTokens: 32_000, price: { input: 4, output: 8, cacheRead: 4, cacheWrite: 5 } },
    { id: "other", price: null },
  ]);
});

test("connecting saves nothing without a key for that address", async () => {
  const { admin, dump } = await installed();
  await expect(connectModel.call(admin, { model: "m" })).rejects.toThrow("Enter the provider's API key");
  await connectModel.call(admin, connection);
  const before = await dump();

  const moved = connectModel.call(admin, { baseUrl: "https://other.invalid", model: "m" });

  await expect(moved).rejects.toThrow("Enter a key for the new address");
  expect(await dump()).toBe(before);
});
