import { call, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { listAudit } from "../audit/operations";
import { setPrice } from "../prices/operations";
import { connectModel } from "../setup/connect-model";
import { installed } from "../setup/fixture";
import { checkModel, getCheckBody } from "./check";
import { discoverModels } from "./discovery";
import { openTwoProviders } from "./fixture";
import { requireKey } from "./keys";
import { entryOf } from "./models";
import { listProviders, removeModel, removeProvider, saveModel, updateProvider } from "./operations";

const homeOf = async (admin) => (await listProviders.call(admin)).find(({ name }) => name === "home");

test.each([
  ["preset: OpenRouter", { kind: "openai-compatible", preset: "openrouter", baseUrl: "https://openrouter.ai/api/v1" }],
  ["kind: openai-compatible, baseUrl: 'http://box:8000/'", { preset: undefined, baseUrl: "http://box:8000/v1" }],
  [
    "kind: OpenAI-Compatible, baseUrl: 'https://api.mistral.ai/v1/v1'",
    { preset: "mistral", baseUrl: "https://api.mistral.ai/v1" },
  ],
  ["baseUrl: 'https://gateway.example/v1/messages'", { kind: "anthropic", baseUrl: "https://gateway.example" }],
  ["preset: vllm, dialect: { alternateRoles: yes }", { dialect: { alternateRoles: true } }],
])("a config file's { %s } is completed, and applying it again changes nothing", async (fields, expected) => {
  const { service, apply } = await installed();
  const file = `providers: [{ name: p, ${fields}, apiKey: " a-key-with-space ", models: [{ id: m }] }]`;
  await apply(file);
  const stored = await service.db.provider.findUniqueOrThrow({ where: { name: "p" } });
  expect([entryOf(stored), requireKey(service.settings.secret, stored)]).toMatchObject([expected, "a-key-with-space"]);
  expect((await apply(file)).changes).toEqual([]);
});

test.each([
  ["kind: openai", "anthropic or openai-compatible"],
  ["kind: openai-compatible", "Give the server's address"],
  ["preset: azure", "your-resource.openai.azure.com"],
  ["preset: groq", "The preset must be one of openai, azure"],
  ["kind: anthropic, preset: ollama", "A preset is for the kind openai-compatible"],
  ["preset: vllm, dialect: { askforusage: no }", "askForUsage"],
])("a config file's { %s } is refused with its line", async (fields, message) => {
  const { apply } = await installed();
  await expect(apply(`providers:\n  - { name: p, ${fields} }`)).rejects.toThrow(new RegExp(`2.*${message}`, "s"));
});

test("a file is warned of a missing key only where one is needed, of Ollama's window, and of opening a model to everyone", async () => {
  const { apply } = await openTwoProviders();
  const { warnings } = await apply(
    `providers: [{ name: home, preset: ollama, models: [{ id: small, usdPerMillionTokens: { input: 1, output: 2 } }, { id: large }] }, { name: cloud, preset: openai }]`,
  );
  expect(warnings).toHaveLength(3);
  expect(warnings.join()).toMatch(/Ollama silently cuts/);
  expect(warnings.join()).toMatch(/"cloud" has no key/);
  expect(warnings.join()).toMatch(/opens home\/large to everyone/);
});

test("discovery mends the address, and what it finds can be connected as it is", async () => {
  const { other: admin, home } = await openTwoProviders({}, { server: "openrouter" });
  const given = { preset: "openrouter", baseUrl: new URL(home.url).origin, apiKey: ` ${home.apiKey}\n` };
  const { models, baseUrl } = await discoverModels.call(admin, given);
  expect([baseUrl, models.length]).toEqual([home.url, 2]);
  expect(
    await connectModel.call(admin, { ...given, ...models[0].entry, name: "router", model: "small", withAgent: false }),
  ).toEqual({ agent: null });
  expect((await listProviders.call(admin)).at(-1)).toMatchObject({
    name: "router",
    preset: "openrouter",
    hasKey: true,
    models: [
      { contextTokens: 1_000_000, maxOutputTokens: 8_000, efforts: ["low", "medium", "high"], price: { input: 0.3 } },
    ],
  });
});

test("a refused key never replaces the stored one, and a stored key never goes to a new address", async () => {
  const { other: admin, home, service, apply } = await openTwoProviders({}, { server: "openai" });
  const keyInUse = async () =>
    requireKey(service.settings.secret, await service.db.provider.findUnique({ where: { name: "home" } }));
  await expect(updateProvider.call(admin, { name: "home", apiKey: "a-mistyped-key" })).rejects.toThrow(
    "the stored one stays",
  );
  await expect(updateProvider.call(admin, { name: "home", baseUrl: "http://127.0.0.1:1/v1" })).rejects.toThrow(
    "Enter a key for the new address",
  );
  expect(await keyInUse()).toBe(home.apiKey);

  await apply(`providers: [{ name: home, preset: openai, baseUrl: "${home.url}", apiKey: an-expired-key, slots: 3 }]`);
  expect(await updateProvider.call(admin, { name: "home", apiKey: home.apiKey })).toEqual({ isKeyConfirmed: true });
  expect([await keyInUse(), (await homeOf(admin)).slots]).toEqual([home.apiKey, 3]);
  expect(JSON.stringify(await listAudit.call(admin, {}))).not.toContain(home.apiKey);
});

test("editing a model or its price keeps the rest, and what is in use cannot be removed", async () => {
  const { other: admin, apply } = await openTwoProviders();
  await saveModel.call(admin, { provider: "home", id: "small", contextTokens: 8_000, groups: ["Ops"] });
  await setPrice.call(admin, { model: "home/large", usdPerMillionTokens: { input: 5, output: 5 } });
  expect(await homeOf(admin)).toMatchObject({
    preset: "vllm",
    models: [
      { contextTokens: 8_000, maxOutputTokens: 2_000, groups: ["ops"], price: { output: 2 }, agents: ["helper"] },
      { groups: ["research"], price: { output: 5 } },
    ],
  });
  await expect(removeModel.call(admin, { model: "home/small" })).rejects.toThrow('The agent "helper" uses home/small');
  await expect(removeProvider.call(admin, { name: "home" })).rejects.toThrow('The agent "helper"');
  await apply("agents: [{ name: helper, model: mock/claude-sonnet-5-6 }]");
  await removeProvider.call(admin, { name: "home" });
  expect(await homeOf(admin)).toBeUndefined();
});

test("a check makes a real call, keeps its exact requests, and replaces the one before", async () => {
  const { other: admin, home } = await openTwoProviders();
  home.script(says("I cannot."), replies(["north", "south"].map((locker) => call("open_locker", { locker }))));
  home.respond(({ bytes }) => says(/number (\d+)/.exec(bytes)[1]));
  const first = await checkModel.call(admin, { model: "home/small" });
  expect(first.problem).toContain("without calling the tool");
  const second = await checkModel.call(admin, { model: "home/small" });
  expect(second).toMatchObject({
    problem: null,
    abilities: { calls: true, parallelCalls: true, results: true, pictures: false },
  });

  expect((await homeOf(admin)).models[0].check).toEqual(second);
  expect(Buffer.from(await getCheckBody.call(admin, { checkId: second.id, n: 2 }))).toEqual(home.requests[2].bytes);
  await expect(getCheckBody.call(admin, { checkId: first.id, n: 1 })).rejects.toMatchObject({ code: "not_found" });
});
