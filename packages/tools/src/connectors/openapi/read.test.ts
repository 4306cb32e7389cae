import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { limits } from "../../limits";
import { read, readOne } from "./fixture";

const paths = { "/orders": { get: {} } };
const yaml = `openapi: 3.0.3
info:
  title: Café Größe, déjà réglé
paths:
  /orders:
    get:
      description: |
        Lists orders.
        Newest first.
`;

test.each([
  ["UTF-8 with a mark", Buffer.from(`\ufeff${yaml}`)],
  ["UTF-16, as PowerShell saves it", Buffer.from(`\ufeff${yaml.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["a Markdown code block", `\`\`\`yaml\n${yaml}\`\`\`\n`],
  ["Windows-1252", iconv.encode(yaml, "windows-1252")],
  ["pasted text with old line ends", `\ufeff${yaml.replaceAll("\n", "\r")}`],
])("a document is read in %s", async (_, content) => {
  expect(await read(content)).toMatchObject({
    title: "Café Größe, déjà réglé",
    operations: [{ name: "get_orders", endpoint: { description: "Lists orders.\nNewest first." } }],
  });
});

const laughs = (first, next) =>
  Array.from({ length: 40 }, (_, n) => `a${n}: &a${n} ${n ? next(`*a${n - 1}`) : first}`).join("\n");

test.each([
  ["is empty", " \n"],
  ["is not text", Buffer.from("%PDF-1.7\n\0\0\0")],
  ["web page", "\n<!DOCTYPE html><html>"],
  ["Line 3", '{\n"openapi": "3.0.0",\n"paths" {}}'],
  ["Line 3", "openapi: 3.0.0\npaths:\n\t/a: {}"],
  ['no "openapi" or "swagger"', '{"detail": "Not Found"}'],
  ['no "openapi" or "swagger"', "Not Found"],
  ["Postman collection", '{"info": {}, "item": []}'],
  ["Version 1.2", '{"swaggerVersion": "1.2"}'],
  ['no "paths"', "openapi: 3.1.0\nwebhooks: {}"],
  ["has no operations", "openapi: 3.1.0\npaths: {}"],
  ["a.yaml is in another file", "openapi: 3.1.0\npaths: { /a: { $ref: a.yaml } }"],
  ["aliases multiply", laughs("[ha]", (alias) => `[${alias}, ${alias}]`)],
  ["aliases multiply", laughs("{ha: 1}", (alias) => `{<<: [${alias}, ${alias}]}`)],
  ["before its anchor is complete", "paths: &paths { /a: *paths }"],
  ["nested too deeply", `a: ${"[".repeat(50_000)}${"]".repeat(50_000)}`],
  ["larger than 20 MB", new Uint8Array(limits.openApi.bytesMax + 1)],
  ["must be valid JSON", "a".repeat(limits.openApi.yamlCharsMax + 1)],
  [
    "over 5,000 operations",
    { paths: Object.fromEntries(Array.from({ length: 5_001 }, (_, n) => [`/${n}`, { get: {} }])) },
  ],
])("a refusal says: %s", async (cause, content) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("aliases and merges may be used as often as a real document does", async () => {
  const uses = Array.from({ length: 500 }, (_, n) => `  /a${n}: { get: { parameters: [{ name: size, <<: *page }] } }`);
  const { operations } = await read(
    `swagger: 2.0\nx-page: &page { name: page, in: query, type: integer }\npaths:\n${uses.join("\n")}`,
  );
  expect(operations).toHaveLength(500);
  expect(operations[499].endpoint.input.properties).toEqual({ size: { type: "integer" } });
});

test("names are readable, short and distinct, whatever the document's order", async () => {
  const ids = ["listHTTPOrders", "repos/get-für", "注文", undefined, "find", "Find", "x".repeat(99)];
  const entries = ids.map((operationId, n) => [`/a${n}/{id}`, { get: { operationId } }]);
  const namesOf = async (listed) =>
    (await read({ paths: Object.fromEntries(listed) })).operations.map(({ name }) => name);
  const names = await namesOf(entries);
  expect(names.slice(0, 4)).toEqual(["list_http_orders", "repos_get_fur", "get_a2_by_id", "get_a3_by_id"]);
  expect(names.slice(4).join(" ")).toMatch(/^find_(\w{6}) find_(?!\1)\w{6} x{41}_\w{6}$/);
  expect(await namesOf(entries.toReversed())).toEqual(names.toReversed());
});

test("servers have their variables filled, and are resolved where the document's address is known", async () => {
  const variables = { region: { default: "eu" }, port: { enum: [8443] } };
  const servers = [
    { url: "https://{region}.shop.test:{port}/v1/", variables },
    { url: "/v2" },
    { url: "https://{tenant}.test" },
  ];
  expect((await read({ servers, paths })).servers).toEqual([
    "https://eu.shop.test:8443/v1",
    "/v2",
    "https://{tenant}.test",
  ]);
  const from = "http://docs.test/api/spec.json?key=1";
  expect((await read({ servers, paths }, from)).servers[1]).toBe("http://docs.test/v2");
  expect((await read({ paths }, from)).servers).toEqual(["http://docs.test"]);
  const swagger = { swagger: "2.0", basePath: "/v1", paths };
  expect((await read(swagger, from)).servers).toEqual(["http://docs.test/v1"]);
  expect((await read({ ...swagger, host: "shop.test" })).servers).toEqual(["https://shop.test/v1"]);
  const elsewhere = await readOne("GET /a", { servers: [{ url: "https://files.test" }] }, { servers });
  expect(elsewhere.notes).toEqual([expect.stringContaining("served from https://files.test")]);
});

test("the headers are those of the first way to sign in that headers can express", async () => {
  const securitySchemes = {
    query: { type: "apiKey", in: "query", name: "key" },
    app: { type: "apiKey", in: "header", name: "X-App" },
    token: { type: "http", scheme: "Bearer" },
  };
  const secured = (...security) => read({ components: { securitySchemes }, security, paths });
  expect((await secured({}, { query: [] }, { app: [], token: [] })).headers).toEqual([
    { name: "X-App", hint: "the API key" },
    { name: "Authorization", hint: "Bearer TOKEN" },
  ]);
  expect(await read({ swagger: "2.0", securityDefinitions: { key: securitySchemes.query }, paths })).toMatchObject({
    headers: [],
    notes: [expect.stringContaining("not a fixed header")],
  });
});

test("a description says that it is deprecated, is cut after a sentence, and can be stored", async () => {
  const description = `\0\ud800${"It lists the orders. ".repeat(900)}`;
  const { endpoint, notes, isDeprecated } = await readOne("GET /a", { summary: "List", description, deprecated: true });
  expect(endpoint.description).toMatch(/^Deprecated\. List\n\n\ufffdIt lists.*orders\. …$/);
  expect(endpoint.description.length).toBeLessThanOrEqual(limits.openApi.descriptionCharsMax);
  expect([notes, isDeprecated]).toEqual([["Its description is shortened."], true]);
});
