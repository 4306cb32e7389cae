import { emptyThread, foldThread, nextCostOf } from "@roundtrip/harness/views";
import { replies, says, text, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { setBudget, spend } from "../ledger/fixture";
import { openWorld } from "../runs/fixture";
import { connectModel } from "../setup/connect-model";
import { installed } from "../setup/fixture";
import { listPrices, setPrice } from "./operations";
import { getOutlook } from "./outlook";

const sonnet = "p/claude-sonnet-5-6";
const haiku = "p/claude-haiku-5-5";
const fileWith = (usd) => `providers:
  - { name: p, baseUrl: "https://models.invalid", apiKey: a-dummy-key, slots: 3, models: [
      { id: claude-sonnet-5-6 }, { id: claude-haiku-5-5 }, { id: org/local${usd ? `, usdPerMillionTokens: ${usd}` : ""} }] }`;

async function openPrices() {
  const { service, admin, apply } = await installed();
  await apply(fileWith());
  return {
    ...{ service, admin, apply },
    set: (model, usdPerMillionTokens) => setPrice.call(admin, { model, usdPerMillionTokens }),
    read: async (ref) => (await listPrices.call(admin, undefined)).models.find(({ model }) => model === ref),
  };
}

test("an override replaces the built-in price until it is taken back, and both are audited", async () => {
  const { service, admin, apply, set, read } = await openPrices();
  await apply(`agents: [{ name: writer, model: ${sonnet} }]`);
  const provider = await service.db.provider.findFirstOrThrow();
  const before = await read(sonnet);
  expect(before).toMatchObject({ price: { input: 2, output: 10 }, override: null, agents: ["writer"] });

  await set(sonnet, { input: 1, output: 4 });
  await set(sonnet, { input: 1, output: 4 });
  expect((await read(sonnet)).price).toEqual({ input: 1, output: 4, cacheRead: 1, cacheWrite: 1.25 });
  await set(sonnet, null);

  expect(await read(sonnet)).toEqual(before);
  const { baseUrl, slots, sealedApiKey, models } = provider;
  expect(await service.db.provider.findFirstOrThrow()).toMatchObject({ baseUrl, slots, sealedApiKey, models });
  const entries = await service.db.auditEntry.findMany({ where: { action: "provider.updated" } });
  expect(entries.map(({ actor }) => actor)).toEqual([admin.person.email, admin.person.email]);
});

test("zero is a price, and no price is not", async () => {
  const { apply, set, read } = await openPrices();
  expect((await read("p/org/local")).price).toBeNull();
  await set("p/org/local", { input: 0, output: 0 });
  expect((await read("p/org/local")).price).toEqual({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

  await apply("agents: [{ name: capped, model: p/org/local, limits: { usd: 1 } }]");
  await expect(set("p/org/local", null)).rejects.toThrow('The agent "capped" has a limit in dollars');
});

test("an override that leaves out a built-in tier keeps it in proportion", async () => {
  const { set, read } = await openPrices();
  await set(haiku, { input: 0.07, output: 0.3, cacheRead: 0 });
  const longPrompt = { aboveTokens: 100_000, input: 0.35, output: 1.5, cacheRead: 0, cacheWrite: 0.4375 };
  expect((await read(haiku)).price.longPrompt).toEqual(longPrompt);
});

test("the config file and the browser store the same price, tier included", async () => {
  const { apply, set, read } = await openPrices();
  const usd = { input: 0.000001, output: 0.1 + 0.2, longPrompt: { aboveTokens: 9, input: 4, output: 8, cacheRead: 1 } };
  await set("p/org/local", usd);
  expect((await read("p/org/local")).price).toMatchObject({ cacheWrite: 0.000002, longPrompt: { cacheWrite: 5 } });
  expect(await apply(fileWith(JSON.stringify(usd)))).toMatchObject({ changes: [] });
});

test("a config file that would drop an override says so", async () => {
  const { apply, set } = await openPrices();
  await set(haiku, { input: 1, output: 2 });
  const { warnings } = await apply(fileWith());
  expect(warnings).toEqual([expect.stringContaining(`line 3: This removes the price that was set for ${haiku}.`)]);
  expect((await apply(fileWith())).warnings).toEqual([]);
});

test("a bad price is refused by name, and changes nothing", async () => {
  const { apply, set, read } = await openPrices();
  const tier = { aboveTokens: 9, input: 1, output: 1 };
  for (const [change, message] of [
    [{ input: -1 }, "The price of input must be a number from 0"],
    [{ output: "cheap" }, "The price of output must be a number"],
    [{ cacheWrite: 1e9 }, "The price of cache writes must be a number"],
    [{ cacheRead: 0.0000004 }, "The price of cache reads can have at most 6 decimals"],
    [{ input: 1.0000001 }, "The price of input can have at most 6 decimals"],
    [{ longPrompt: { ...tier, output: -1 } }, "The price of output in long prompts must be"],
    [{ longPrompt: { ...tier, aboveTokens: 0.5 } }, "The size from which a prompt is long must be"],
  ]) {
    const usd = { input: 1, output: 1, ...change };
    await expect(set("p/org/local", usd)).rejects.toThrow(message);
    await expect(apply(fileWith(JSON.stringify(usd)))).rejects.toThrow(`line 3: ${message}`);
  }
  for (const misspelt of [{ cache_read: 1 }, { longPrompt: { ...tier, cache_read: 1 } }]) {
    await expect(set("p/org/local", { input: 1, output: 1, ...misspelt })).rejects.toThrow('"cache_read"');
  }
  for (const model of ["p/other", "q/org/local", "demo/demo-script"]) {
    await expect(set(model, null)).rejects.toThrow(`The model ${model} is not connected`);
  }
  expect((await read("p/org/local")).price).toBeNull();
});

test("overrides survive each other and a reconnection, all at the same moment", async () => {
  const { service, admin, set, read } = await openPrices();
  const reconnect = (model) =>
    connectModel.call(admin, { name: "p", baseUrl: "https://new.invalid", apiKey: "new", model, contextTokens: 9_000 });
  const usd = { input: 1, output: 2 };
  await Promise.all([set(sonnet, usd), reconnect("added"), set(haiku, usd)]);
  await reconnect("claude-sonnet-5-6");

  const overrides = await Promise.all([sonnet, haiku, "p/added"].map(async (model) => (await read(model)).override));
  expect(overrides).toEqual([usd, usd, null]);
  expect((await service.db.provider.findFirstOrThrow()).baseUrl).toBe("https://new.invalid");
});

test("a charge keeps the price that it was made at", async () => {
  const world = await openWorld();
  await world.startWorker();
  const usage = { input_tokens: 10, cache_read_input_tokens: 1_000, cache_creation_input_tokens: 0, output_tokens: 5 };
  world.mock.respond(() => says("Hi", { usage }));
  const model = "mock/claude-sonnet-5-6";
  const runIds = [];
  for (const usdPerMillionTokens of [null, { input: 4, output: 20, cacheRead: 1 }, { input: 0, output: 0 }]) {
    await setPrice.call(world.other, { model, usdPerMillionTokens });
    runIds.push((await world.settled(await world.send("Hello"))).id);
  }

  const charges = await Promise.all(runIds.map((runId) => world.service.db.charge.findMany({ where: { runId } })));
  expect(charges.flat()).toMatchObject([
    { microUsd: 170n, price: { input: 2, cacheRead: 0.1 } },
    { microUsd: 1_140n, price: { input: 4, cacheRead: 1 } },
    { microUsd: 0n, price: { input: 0, cacheRead: 0 } },
  ]);
  expect((await world.run(runIds[0])).costMicroUsd).toBe(170);
});

test("the next message costs at least what was foretold, whatever changed in between", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.respond(() => replies([thinking("Let me see. ".repeat(400)), text("So it is. ".repeat(200))]));
  await world.settled(await world.send("A long question. ".repeat(2_000)));

  for (const change of [
    () => {},
    () =>
      setPrice.call(world.other, { model: "mock/claude-sonnet-5-6", usdPerMillionTokens: { input: 0.02, output: 0 } }),
    () => world.apply("agents: [{ name: helper, model: mock/claude-sonnet-5-6 }]"),
  ]) {
    await change();
    const outlook = await getOutlook.call(world.owner, { threadId: world.threadId });
    const floor = nextCostOf(foldThread(emptyThread, await world.events()).runs, outlook, Date.now());
    const { costMicroUsd } = await world.settled(await world.send("And?"));
    expect(floor.microUsd).toBeGreaterThan(0);
    expect(costMicroUsd).toBeGreaterThanOrEqual(floor.microUsd);
  }
});

test("the outlook takes in a budget's cheaper model once that budget is nearly spent", async () => {
  const world = await openWorld();
  await connectModel.call(world.other, { name: "mock", model: "claude-haiku-5-5" });
  await setBudget(world.service, { name: "Daily", window: "day", usd: 1, cheaperModel: "mock/claude-haiku-5-5" });
  const models = async () => (await getOutlook.call(world.owner, { threadId: world.threadId })).models;
  expect(await models()).toMatchObject([{ price: { input: 2 } }]);
  expect((await listPrices.call(world.other, undefined)).models).toMatchObject([
    { budgets: [] },
    { budgets: ["Daily"] },
  ]);
  await spend(world.owner, { microUsd: 850_000 });
  expect(await models()).toMatchObject([{ price: { input: 2 } }, { price: { input: 0.1 } }]);
});
