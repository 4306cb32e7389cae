import { judge, secretPlaceholder } from "@roundtrip/harness";
import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentOptions, getAgent } from "../agents/operations";
import { rulesFor } from "../rules/lookup";
import { installed } from "../setup/fixture";
import { addConnectorToAgent, getConnector, listConnectors, removeConnector, saveConnector } from "./operations";
import { reviewConnector, reviewConnectorTool } from "./review";
import { tryConnectorTool } from "./trial";

const token = "shop-token-0123456789";
const orders = { name: "orders", description: `Send ${token}.`, method: "GET", path: "/orders" };
const refund = {
  name: "refund",
  method: "POST",
  path: "/orders/{id}",
  input: { properties: { id: { type: "integer" } } },
};

async function withShop() {
  const [world, shop] = await Promise.all([installed(), startMockConnector()]);
  onTestFinished(() => shop.close());
  const draft = {
    name: "shop",
    baseUrl: shop.url,
    headers: { Authorization: `Bearer ${token}` },
    tools: [orders, refund],
  };
  const { connector } = await saveConnector.call(world.admin, draft);
  const edit = { ...draft, headers: { Authorization: null }, baseRevision: connector.revision };
  return { ...world, shop, connector, edit };
}

test("only an admin reaches connectors, and no header's value comes back", async () => {
  const { admin, member, connector, edit, dump } = await withShop();
  const reads = [listConnectors, getConnector, reviewConnector, reviewConnectorTool];
  for (const operation of [...reads, saveConnector, removeConnector, addConnectorToAgent, tryConnectorTool]) {
    await expect(operation.call(member(), edit)).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await getConnector.call(admin, edit)).toMatchObject({ ...connector, headerNames: ["Authorization"] });
  expect(JSON.stringify([connector, await listConnectors.call(admin), await dump()])).not.toContain(token);
});

test("a save replaces neither another connector nor another admin's change", async () => {
  const { admin, edit } = await withShop();
  await expect(saveConnector.call(admin, { ...edit, baseRevision: undefined })).rejects.toThrow("already a connector");
  await saveConnector.call(admin, { ...edit, tools: [refund] });
  await expect(saveConnector.call(admin, edit)).rejects.toThrow("Someone changed");
  await removeConnector.call(admin, edit);
  await expect(saveConnector.call(admin, edit)).rejects.toThrow("Someone removed");
  expect(await listConnectors.call(admin)).toEqual([]);
});

test("accepted rules are added only for undecided tools, and replace none", async () => {
  const { service, admin, apply, edit } = await withShop();
  await apply(`rules:
    - { name: refunds, tool: shop.refund, effect: allow, groups: [support] }
    - { name: allow-shop__orders, tool: "*", effect: deny, groups: [guests] }`);
  const rules = ["orders", "refund", "absent"].map((tool) => ({ tool, effect: "allow" }));
  expect(await saveConnector.call(admin, { ...edit, rules })).toMatchObject({ rulesAdded: 1 });

  const verdict = async (tool, ...groups) =>
    judge(await rulesFor(service.db, { email: "", groups }), { tool, input: {} }).effect;
  expect([await verdict("shop.orders"), await verdict("shop.orders", "guests")]).toEqual(["allow", "deny"]);
  expect([await verdict("shop.refund"), await verdict("shop.refund", "support")]).toEqual(["deny", "allow"]);
});

test("Try sends a read at once and an action only when confirmed, and masks the answer", async () => {
  const { admin, shop, edit } = await withShop();
  shop.respond((request) => ({ body: request.headers }));
  const attempt = (more) =>
    tryConnectorTool.call(admin, { ...edit, tool: refund, inputText: '{"id":9007199254740993}', ...more });

  expect(await attempt()).toMatchObject({ request: { url: `${shop.url}/orders/9007199254740993` }, result: null });
  await expect(attempt({ inputText: "{}", confirmed: true })).rejects.toThrow('"id" is missing');
  expect(shop.requests).toEqual([]);

  const unsaved = { headers: { "X-Key": `${token}-unsaved` }, tool: orders, inputText: "{}" };
  for (const trial of [await attempt({ confirmed: true }), await attempt(unsaved)]) {
    expect(trial.result.text).toContain(`${secretPlaceholder}"`);
    expect(JSON.stringify(trial)).not.toContain(token);
  }
  expect(shop.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${token}`, undefined]);
});

test("a stored header goes to no other origin, by saving or by trying", async () => {
  const [{ admin, edit }, elsewhere] = [await withShop(), await startMockConnector()];
  onTestFinished(() => elsewhere.close());
  const moved = { ...edit, baseUrl: elsewhere.url, tool: orders, inputText: "{}", toolNames: [] };
  await expect(saveConnector.call(admin, moved)).rejects.toThrow("Give the headers again");
  await expect(tryConnectorTool.call(admin, moved)).rejects.toThrow("Give the headers again");
  expect((await reviewConnector.call(admin, moved)).problems).toMatchObject([{ path: ["headers", "Authorization"] }]);
  expect(elsewhere.requests).toEqual([]);
});

test("a draft is reviewed by field, and warned about before it is valid", async () => {
  const { admin } = await installed();
  expect(await reviewConnectorTool.call(admin, { ...refund, name: "", description: "D." })).toMatchObject({
    problems: [{ path: ["name"] }],
    warnings: [{ path: ["input", "properties", "id"] }],
  });
});

test("an agent is given a connector in a new version, once", async () => {
  const { admin } = await withShop();
  const add = () => addConnectorToAgent.call(admin, { name: "shop", agent: "demo" });
  expect([await add(), await add()]).toMatchObject([{ version: 2 }, { version: 2 }]);
  expect((await getAgent.call(admin, { name: "demo" })).tools).toContain("shop.*");
  expect((await getConnector.call(admin, { name: "shop" })).agents).toEqual([{ name: "demo", toolCount: 2 }]);
  expect((await agentOptions.call(admin)).toolSets.at(-1)).toMatchObject({ tools: ["shop.orders", "shop.refund"] });
});
