import { secretPlaceholder } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { installed, testSecret } from "../setup/fixture";
import { agentDefinition, usableAgent } from "./lookup";
import { agentOptions, getAgent, listAgents, removeAgent, saveAgent } from "./operations";

const helper = { name: "Helper", model: "demo/demo-script", instructions: "Help.", tools: ["files"] };

test("only a changed definition makes a version, and old versions stay as they were", async () => {
  const { service, admin } = await installed();
  const save = async (changes) => (await saveAgent.call(admin, { ...helper, ...changes })).version;

  expect(await save({})).toBe(1);
  expect(await save({ limits: { minutes: 30, requests: 50, usd: undefined } })).toBe(1);
  expect(await save({ groups: ["support"] })).toBe(1);
  expect(await save({ instructions: "Help more." })).toBe(2);

  const { id } = await usableAgent(service.db, admin.person, "helper");
  expect(await agentDefinition(service.db, id, 1)).toMatchObject({ instructions: "Help." });
  const agent = await getAgent.call(admin, { name: "Helper" });
  expect(agent).toMatchObject({ instructions: "Help more.", versions: [{ version: 2 }, { version: 1 }] });
  expect(agent.limits).toEqual({ requests: 50, minutes: 30 });
  expect(JSON.parse(JSON.stringify(agent))).toEqual(agent);
});

test("of several saves from one version, one wins and the others are told", async () => {
  const { admin } = await installed();
  await saveAgent.call(admin, helper);

  const results = await Promise.allSettled(
    ["a", "b", "c", "d"].map((instructions) => saveAgent.call(admin, { ...helper, instructions, baseVersion: 1 })),
  );

  expect(results.map(({ reason }) => reason?.code ?? "saved").sort()).toEqual([
    "conflict",
    "conflict",
    "conflict",
    "saved",
  ]);
});

test.each([
  ["Helper", " HELPER "],
  ["Straße", "STRASSE"],
  ["Café", "CAFE\u0301"],
  ["100% 🙂/x_y", "100% 🙂/X_Y"],
])("the name %j takes %j too", async (name, twin) => {
  const { admin } = await installed();
  await saveAgent.call(admin, { ...helper, name, create: true });
  await expect(saveAgent.call(admin, { ...helper, name: twin, create: true })).rejects.toMatchObject({
    code: "conflict",
  });
  expect(await getAgent.call(admin, { name: twin })).toMatchObject({ name });
});

test("an agent with groups is absent for outsiders, and visible but not usable for an admin outside them", async () => {
  const { service, admin, member } = await installed();
  await saveAgent.call(admin, { ...helper, groups: ["support"] });
  const seenBy = async (caller) => (await listAgents.call(caller, undefined)).find(({ name }) => name === "Helper");

  expect(await seenBy(member("finance", "support"))).toMatchObject({ usable: true, groups: ["support"] });
  expect(await seenBy(admin)).toMatchObject({ usable: false });
  expect(await seenBy(member("finance"))).toBeUndefined();
  await expect(getAgent.call(member(), { name: "Helper" })).rejects.toMatchObject({ code: "not_found" });
  await expect(usableAgent(service.db, member().person, "Helper")).rejects.toMatchObject({ code: "not_found" });
  for (const operation of [saveAgent, removeAgent, agentOptions]) {
    await expect(operation.call(member("support"), helper)).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("a removed agent cannot be used or edited, and its name can be used again", async () => {
  const { service, admin } = await installed();
  await saveAgent.call(admin, helper);
  await removeAgent.call(admin, { name: "helper" });

  await expect(usableAgent(service.db, admin.person, "Helper")).rejects.toMatchObject({ code: "not_found" });
  await expect(saveAgent.call(admin, { ...helper, baseVersion: 1 })).rejects.toThrow("Someone removed this agent");
  expect(await listAgents.call(admin, undefined)).toMatchObject([{ name: "demo", isDemo: true }]);
  expect(await saveAgent.call(admin, { ...helper, tools: [], create: true })).toEqual({ name: "Helper", version: 2 });
});

test("secrets in instructions are masked before they are stored", async () => {
  const { admin, dump } = await installed();
  await saveAgent.call(admin, { ...helper, instructions: `Use ${testSecret}.` });
  expect(await dump()).toContain(`Use ${secretPlaceholder}.`);
});

test("bad input is refused with its cause, and nothing is saved", async () => {
  const { admin, apply, dump } = await installed();
  await apply("providers: [{ name: local, apiKey: k, models: [{ id: unpriced }] }]");
  const before = await dump();

  for (const [changes, cause] of [
    [{ name: " " }, "1 to 80 characters"],
    [{ name: "x".repeat(81) }, "1 to 80 characters"],
    [{ name: "a\0b" }, "control characters"],
    [{ name: "\u200b" }, "visible text"],
    [{ groups: ["\ud800"] }, "A group's name"],
    [{ instructions: "a\0b" }, "NUL"],
    [{ description: "a\ud83d" }, "surrogate"],
    [{ instructions: "x".repeat(200_001) }, "200,000 characters"],
    [{ tools: ["a\0"] }, "A tool is named"],
    [{ model: "unpriced" }, "provider/id"],
    [{ model: "local/unprized" }, 'Did you mean "local/unpriced"?'],
    [{ model: "local/unpriced", limits: { usd: 1 } }, "has no price"],
    [{ limits: { requests: 1.5 } }, "whole number from 1"],
    [{ limits: { minutes: 0 } }, "above 0"],
  ]) {
    const refusal = { code: "invalid_input", message: expect.stringContaining(cause) };
    await expect(saveAgent.call(admin, { ...helper, ...changes })).rejects.toMatchObject(refusal);
  }
  await expect(getAgent.call(admin, { name: "\0" })).rejects.toMatchObject({ code: "not_found" });
  expect(await dump()).toBe(before);
});

test("every model that the options offer can be saved with their defaults", async () => {
  const { admin, apply } = await installed();
  await apply("providers: [{ name: local, apiKey: k, models: [{ id: org/model }] }]");
  const { models, defaults } = await agentOptions.call(admin, undefined);

  expect(models.map(({ ref }) => ref)).toEqual(["local/org/model", "demo/demo-script"]);
  for (const { ref } of models) await saveAgent.call(admin, { ...helper, ...defaults, model: ref });
  expect(await getAgent.call(admin, helper)).toMatchObject({ version: 2, ...defaults });
});

test("an agent comes with all of its definition, so that saving it again changes nothing", async () => {
  const { admin } = await installed();
  await saveAgent.call(admin, {
    ...helper,
    maskKeyShapes: false,
    folders: [{ folder: "finance/Books", writable: true }],
  });
  const agent = await getAgent.call(admin, { name: "Helper" });
  expect(await saveAgent.call(admin, agent)).toMatchObject({ version: 1 });
});
