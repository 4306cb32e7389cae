import { readFile } from "node:fs/promises";
import { checkArguments, secretPlaceholder } from "@roundtrip/harness";
import { calls, says, startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { readConfig } from "../config/read";
import { currentMask } from "../providers/mask";
import { openWorld } from "../runs/fixture";
import { installed, serviceOn } from "../setup/fixture";
import { connectorTools } from "./tools";

const token = "shop-token-0123456789";
const env = { SHOP_TOKEN: token };
const headers = `headers: { Authorization: "Bearer \${SHOP_TOKEN}", Accept: application/json }`;
const shopAt = (url, more = headers) => `
connectors:
  - name: shop
    kind: http
    baseUrl: ${url}
    ${more}
    tools:
      - name: refund
        description: Refund an order.
        method: POST
        path: /orders/{order_id}/refund
        input:
          type: object
          properties:
            order_id: { type: string, description: The order's id. }
            amount: { type: number, minimum: 1, description: In dollars. }
      - { name: orders, description: List orders., method: get, path: /orders }
`;
const context = {
  signal: new AbortController().signal,
  idempotencyKey: "k",
  inputText: '{"order_id":"1"}',
  mask: String,
};

async function openShop() {
  const shop = await startMockConnector();
  onTestFinished(() => shop.close());
  return shop;
}

test("an agent acts through a connector, and its credential reaches neither the model nor the journal", async () => {
  const [world, shop] = [await openWorld(), await openShop()];
  const agent = "agents: [{ name: helper, model: mock/claude-sonnet-5-6, tools: [shop.*] }]";
  const rule = "rules: [{ name: shop, tool: shop.*, effect: allow }]";
  expect((await world.apply(`${shopAt(shop.url)}${agent}\n${rule}`, { env })).warnings).toEqual([]);
  shop.respond((request) => ({ body: request.headers }));
  world.mock.script(calls("shop__refund", { order_id: "a/1", amount: 5 }), says("Done."));
  await world.startWorker();

  const run = await world.settled(await world.send(`Refund it with ${token}`));
  expect(run).toMatchObject({ status: "done", calls: [{ tool: "shop.refund", status: "ok" }] });
  expect(shop.requests).toMatchObject([
    { url: "/orders/a%2F1/refund", body: '{"amount":5}', idempotencyKey: expect.stringMatching(/^[\da-f-]{36}$/) },
  ]);
  const { body, bytes } = world.mock.requests[1];
  expect(body.tools.map(({ name }) => name)).toEqual(["shop__orders", "shop__refund"]);
  expect(Object.keys(body.tools[1].input_schema.properties)).toEqual(["order_id", "amount"]);
  expect(String(bytes)).toContain("application/json");
  expect(`${bytes}${JSON.stringify(await world.events())}`).not.toContain(token);
});

test("headers are sealed, kept when omitted, and never follow the connector to another origin", async () => {
  const { service, apply, dump } = await installed();
  const [shop, elsewhere] = [await openShop(), await openShop()];
  const call = async () => (await connectorTools(service, "anyone", ["shop.orders"]))[0].run({}, context);
  expect((await apply(shopAt(shop.url), { env })).changes).toEqual(["create connector shop"]);
  expect((await apply(shopAt(shop.url), { env })).changes).toEqual([]);
  expect((await apply(shopAt(shop.url, ""))).changes).toEqual([]);
  expect(await dump()).not.toContain(token);
  expect((await currentMask(service))(`${token} application/json`).text).toBe(`${secretPlaceholder} application/json`);

  await apply(shopAt(`${shop.url}/v2`, ""));
  await expect(apply(shopAt(elsewhere.url, ""))).rejects.toThrow(/^line 3: The stored Authorization is for http/);
  await call();
  await apply(shopAt(elsewhere.url, "headers: {}"));
  await call();
  expect(shop.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${token}`]);
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("an action that cannot leave is unsent, and one whose connection is dropped is unanswered", async () => {
  const { service, apply } = await installed();
  const shop = await openShop();
  await apply(shopAt(shop.url), { env });
  const refund = async (on) => (await connectorTools(on, "anyone", ["shop.refund"]))[0].run({}, context);

  const stranger = await serviceOn(service.settings.databaseUrl, "another secret altogether");
  expect(await refund(stranger)).toMatchObject({ delivery: "unsent", text: expect.stringMatching(/ROUNDTRIP_SECRET/) });
  shop.script({ status: 401 }, "drop");
  expect(await refund(service)).toMatchObject({ delivery: undefined, summary: "HTTP 401 Unauthorized" });
  expect(await refund(service)).toMatchObject({ delivery: "unanswered" });
  await shop.close();
  expect(await refund(service)).toMatchObject({ delivery: "unsent", text: expect.stringMatching(/ECONNREFUSED/) });
  expect(shop.requests).toHaveLength(2);
});

const connector = "connectors:\n  - name: shop\n    baseUrl: https://shop.test\n";
const tool = `${connector}    tools:\n      - name: t\n        description: D.\n        method: POST\n`;
const input = `${tool}        path: /a\n        input:\n`;
const read = (yaml) => readConfig(Buffer.from(yaml), { LOW: "low" }).config.connectors[0];

test("a schema's numbers and booleans are read as such, and its text as text", () => {
  const { tools } = read(`${input}          additionalProperties: false
          required: [007]
          properties:
            007: { type: [string, null], enum: [007, true, "\${LOW}", null], maxLength: 4, description: 12 }
            type: &count { type: integer, enum: [1, 2], default: 1 }
            description: { <<: *count, minimum: 1 }
        idempotent: True`);
  const count = { type: "integer", enum: [1, 2], default: 1 };
  expect(tools[0].idempotent).toBe(true);
  expect(tools[0].input).toEqual({
    type: "object",
    additionalProperties: false,
    required: ["007"],
    properties: {
      "007": { type: ["string", "null"], enum: ["007", "true", "low", null], maxLength: 4, description: "12" },
      type: count,
      description: { ...count, minimum: 1 },
    },
  });
});

test("a value is text only where its own schema allows nothing else", () => {
  const properties = {
    limit: { type: ["string", "integer"], enum: ["all", 1, 2], default: 1 },
    type: { type: ["string", "null"], default: null, const: null },
    title: true,
    page: { type: "object", default: { type: null, title: 5 } },
  };
  const yaml = `${input}          properties: ${JSON.stringify(properties).replaceAll('"', "").replaceAll(":", ": ")}`;
  expect(read(yaml).tools[0].input.properties).toEqual(properties);
});

test("a tool without an input takes no arguments", () => {
  const [{ input: inputSchema }] = read(`${tool}        path: /a`).tools;
  expect(['{"_method":"DELETE"}', "{}"].map((text) => checkArguments(text, { inputSchema }).ok)).toEqual([false, true]);
});

test.each([
  [`${connector}    headers: { content-type: text/xml }`, /^line 4: A body is sent as JSON or as a form/],
  [`${input}          amount: { type: number }`, /^line 10: "amount" .*under properties/],
  [`${input}          description: { type: string }`, /^line 10: "description" .*under properties/],
  [`${input}          amount: number`, /^line 10: "amount" .*under properties/],
  [`${input}          { required: [amuont], additionalProperties: false }`, /^line 10: "amuont" .*no call can fit/],
  [`${input}          properties: { "filter[status]": {} }`, /^line 10: .*put \?filter\[status\]=\{status\} in/],
  [`${connector}    kind: grpc`, /^line 4: The kind must be http or mcp/],
  [`${connector}    untrusted: maybe`, /^line 4: "untrusted" must be true or false/],
  [`${connector}    headers: { Host: a }`, /^line 4: Roundtrip sets the header Host/],
  [`${connector}    headers: { A: a, a: b }`, /^line 4: This header is listed twice/],
  [`${connector}    headers: { A: "a\\nb" }`, /^line 4: .*line break/],
  [`${connector}    headers: { A: hunter2,hunter2 }`, /^line 4: Each entry of "headers" needs one value/],
  [`${connector}    headers: { "Bearer hunter2": a }`, /^line 4: A header's name/],
  [`${connector}    headers:\n      Authorization: "Bearer "`, /^line 5: This header has no value/],
  [connector.replace("//", "//a:hunter2@"), /^line 3: The address cannot hold/],
  [connector.replace("shop\n", "a.b\n"), /^line 2: A connector's name/],
  [`${tool.replace("POST", "SEND")}        path: /a`, /^line 7: The method must be/],
  [`${tool}        path: a`, /^line 8: A path starts with a slash/],
  [`${tool}        path: /a/{id}`, /^line 8: The path has \{id\}/],
  [`${tool}        path: /a/{id`, /^line 8: .*pair of braces/],
  [`${tool}        path: /a/../b`, /^line 8: A path cannot have/],
  [`${tool}        path: /a/:id\n        input: { properties: { id: {} } }`, /^line 8: Write \{id\}/],
  [`${tool}        path: /a\n        timeoutSeconds: 0`, /^line 9: The timeout/],
  [`${tool}        path: /a\n      - { name: t, method: GET, path: /b }`, /^line 9: "t" is listed twice/],
  [`${input}          properties:\n            a: { type: text }`, /^line 11: .*properties.a.type must be one of/],
  [`${input}          properties: { a: { pattern: "(" } }`, /^line 9: This schema cannot be used/],
  [`${input}          properties: { a: { $ref: "#/nowhere" } }`, /^line 9: This schema cannot be used/],
  [`${input}          $ref: "#"`, /^line 9: .*refers to itself/],
  [`${input}          properties: &self { a: { properties: *self } }`, /^line 9: .*levels deep/],
  [`${input}          properties: { a: { description: In dollars, rounded } }`, /^line 10: "rounded" .*in quotes/],
  [`${input}          type: array`, /^line 10: .*type object/],
  [`${input}          anyOf: [{}]`, /^line 10: .*cannot have anyOf/],
  [`${input}          properties: { a b: {} }`, /^line 10: A parameter's name/],
  [`${input}          properties: { a: { type: string, nullable: true } }`, /^line 10: .*list of types/],
])("%j is refused by line, once, without a secret", (yaml, expected) => {
  expect(() => read(yaml)).toThrow(expected);
  expect(() => read(yaml)).not.toThrow(/\n|hunter2/);
});

test("what will not work as its author expects is stored with a warning", async () => {
  const { apply } = await installed();
  const { warnings } = await apply(`${input}          properties:
            id: { type: string }
            due_date: { type: string, description: When it is due. }
            count: { type: integer, description: How many., maximun: 5 }
    untrusted: true
    headers: { X-Api-Key: short }
agents: [{ name: a, model: demo/demo-script, tools: [shop.*, shop] }]
rules: [{ name: r, tool: shops.*, effect: ask }]`);
  expect(warnings).toEqual(
    [
      /^line 11: The parameter "id" has no description or format/,
      /^line 12: .*looks like a date/,
      /^line 13: The keyword "maximun" is unknown/,
      /^line 15: .*too few to be masked/,
      /^line 16: .*"shop", but there is no such tool. Did you mean "shop.\*"/,
      /^line 16: Nobody may use shop.t /,
      /^line 17: .*matches no tool. Did you mean "shop.\*"/,
    ].map((warning) => expect.stringMatching(warning)),
  );
  expect((await apply("rules: [{ name: r, tool: shop.*, effect: ask }]")).warnings).toEqual([]);
});

test("an unlisted requirement, and a parameter that the path overrules, earn warnings", async () => {
  const { apply } = await installed();
  const { warnings } = await apply(`${tool}        path: /a?kind=full
        input:
          properties: { kind: { enum: [a] }, by: { properties: { id: { const: 1 } }, anyOf: [{ required: [id] }] } }
          required: [amuont]`);
  expect(warnings).toEqual([
    expect.stringMatching(/^line 10: The path sets "kind"/),
    expect.stringMatching(/^line 11: "amuont"/),
  ]);
});

test("a pattern that allows an action without naming its connector earns a warning, whichever comes first", async () => {
  const { apply } = await installed();
  const drive = `${tool.replace("name: t", "name: delete_file")}        path: /a`;
  const rule = 'rules: [{ name: edit, tool: "*_file", effect: allow }]';
  const warning = (line) =>
    expect.stringMatching(`^line ${line}: The rule "edit" .*shop.delete_file act without asking`);
  expect((await apply(rule)).warnings).toEqual([]);
  expect((await apply(drive.replace("POST", "GET"))).warnings).toEqual([]);
  expect((await apply(drive)).warnings).toEqual([warning(2)]);
  expect((await apply(rule)).warnings).toEqual([warning(1)]);
  await apply("rules: [{ name: careful, tool: shop.*, effect: ask }]");
  expect((await apply(rule)).warnings).toEqual([]);
});

test("a credential is masked wherever a schema repeats it", async () => {
  const { apply, dump } = await installed();
  const key = `{ type: string, description: Send ${token}., default: ${token}, examples: [${token}] }`;
  await apply(`${input}          properties: { key: ${key} }\n    ${headers}`, { env });
  expect(await dump()).not.toContain(token);
  expect((await dump()).split(secretPlaceholder)).toHaveLength(4);
});

test("a proxy's password is masked, since its error page may repeat it", async () => {
  const { service } = await installed();
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("http_proxy", "http://svc:a-long-p%40ssword@127.0.0.1:3128");
  vi.stubEnv("https_proxy", "socks5://malformed");
  const page = `Basic ${btoa("svc:a-long-p@ssword")}, a-long-p@ssword`;
  expect((await currentMask(service))(page).text).toBe(`Basic ${secretPlaceholder}, ${secretPlaceholder}`);
});

test("the example in the documentation applies without a warning", async () => {
  const { apply } = await installed();
  await apply("providers: [{ name: anthropic, apiKey: a-key, models: [{ id: claude-sonnet-5-6 }] }]");
  const page = await readFile(new URL("../../../../docs/connectors.md", import.meta.url), "utf8");
  const [, example] = /```yaml\n(.*?)```/s.exec(page);
  expect(await apply(example, { env })).toMatchObject({ changes: { length: 4 }, warnings: [] });
});
