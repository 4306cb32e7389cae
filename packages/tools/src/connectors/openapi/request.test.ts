import { checkArguments } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { prepareRequest } from "../http/request";
import { read, readOne, taking } from "./fixture";

const text = { type: "string" };
const texts = { type: "array", items: text };
const form = "application/x-www-form-urlencoded";
const parameter = (place, name, more) => ({ in: place, name, schema: text, ...more });

/** What the API would receive for a call that fits the tool's schema. */
function sent({ endpoint }, input) {
  const inputText = JSON.stringify(input);
  expect(checkArguments(inputText, { inputSchema: endpoint.input })).toMatchObject({ ok: true });
  const { request, problem } = prepareRequest({ baseUrl: "http://a.test", headers: {} }, endpoint, {
    inputText,
    idempotencyKey: "k",
  });
  expect(problem).toBeUndefined();
  return { ...request, url: request.url.replace("http://a.test", "") };
}

test("a path's parameters apply unless the operation has its own, and the path decides which there are", async () => {
  const item = {
    parameters: [{ $ref: "#/components/parameters/a~1b%20c" }, parameter("query", "page"), parameter("path", "gone")],
    get: { parameters: [parameter("query", "page", { schema: { type: "integer" }, required: true })] },
  };
  const components = { parameters: { "a/b c": parameter("path", "id", { description: "Its id." }) } };
  const [operation] = (await read({ paths: { "/{shop}/orders/{id}": item }, components })).operations;
  expect(operation.endpoint.path).toBe("/{shop}/orders/{id}");
  expect(operation.endpoint.input).toEqual({
    type: "object",
    properties: { shop: text, id: { ...text, description: "Its id." }, page: { type: "integer" } },
    required: ["shop", "id", "page"],
    additionalProperties: false,
  });
});

test("a POST keeps its query out of its body, and one name can be in the path and the body", async () => {
  const parameters = [parameter("path", "id"), parameter("query", "dry")];
  const operation = await readOne("POST /a/{id}", { parameters, ...taking({ properties: { id: text } }) });
  expect(sent(operation, { path_id: "1", dry: "yes", id: "2" })).toMatchObject({
    url: "/a/1?dry=yes",
    body: '{"id":"2"}',
  });
});

test.each([
  ["is a list", texts, ["a"]],
  ["is a text", text, "a"],
  ["takes any key", { type: "object" }, { a: 1 }],
  ["has alternatives", { oneOf: [{ properties: { a: text } }, texts] }, { a: "1" }],
  ["has a key that models refuse", { properties: { "@type": text } }, { "@type": "a" }],
  ["shares a key with the query", { properties: { dry: text } }, { dry: "no" }],
])("a body that %s is one parameter", async (_, schema, body) => {
  const operation = await readOne("PUT /a", { parameters: [parameter("query", "dry")], ...taking(schema) });
  expect(sent(operation, { dry: "yes", body })).toMatchObject({ url: "/a?dry=yes", body: JSON.stringify(body) });
});

test("each style of query is written as the document says", async () => {
  const parameters = [
    parameter("query", "tag", { schema: texts }),
    parameter("query", "ids", { schema: texts, explode: false }),
    parameter("query", "any", { schema: texts, style: "pipeDelimited" }),
    parameter("query", "filter", { schema: { properties: { status: text } }, style: "deepObject" }),
    parameter("query", "page", { schema: { properties: { size: text } } }),
    { in: "query", name: "where", content: { "application/json": { schema: { type: "object" } } } },
    parameter("Query", "$top"),
  ];
  const input = {
    tag: ["a", "b"],
    ids: ["1,5", "2"],
    any: "x|y",
    filter_status: "open",
    size: "9",
    where: {},
    top: "3",
  };
  expect(sent(await readOne("GET /a?v=2#list", { parameters }), input).url).toBe(
    "/a?v=2&tag=a&tag=b&ids=1%2C5,2&any=x%7Cy&filter[status]=open&size=9&where=%7B%7D&$top=3",
  );
});

test("the model gives ordinary headers, but no credential and none that steers the request", async () => {
  const parameters = [
    ...["If-Match", "Accept", "X-HTTP-Method-Override"].map((name) => parameter("header", name)),
    parameter("header", "X-Api-Key", { required: true }),
  ];
  const operation = await readOne("PATCH /a", {
    parameters,
    ...taking({ properties: { a: text } }, "application/merge-patch+json"),
  });
  expect(Object.keys(operation.endpoint.input.properties)).toEqual(["If-Match", "a"]);
  expect(operation.notes.join()).toMatch(/needs the header X-Api-Key.*Method-Override.*left out/);
  expect(sent(operation, { "If-Match": "v1", a: "b" })).toMatchObject({
    headers: { "if-match": "v1", "content-type": "application/merge-patch+json" },
    body: '{"a":"b"}',
  });
});

test("a form is sent as one, without the fields that it cannot hold", async () => {
  const operation = await readOne("POST /a", taking({ properties: { to: text, meta: { type: "object" } } }, form));
  expect(sent(operation, { to: "a b" })).toMatchObject({ headers: { "content-type": form }, body: "to=a%20b" });
  expect(operation.notes).toEqual([expect.stringMatching(/left out: meta/)]);
});

test("Swagger 2.0 has its bodies, forms and lists among its parameters", async () => {
  const swagger = { swagger: "2.0", definitions: { Pet: { properties: { name: text } } } };
  const post = (...parameters) => readOne("POST /a", { parameters }, swagger);
  const lists = [
    { in: "query", name: "a", ...texts },
    { in: "query", name: "b", ...texts, collectionFormat: "multi" },
  ];
  const json = await post(...lists, { in: "body", name: "pet", schema: { $ref: "#/definitions/Pet" } });
  expect(sent(json, { a: ["1", "2"], b: ["3", "4"], name: "Rex" })).toMatchObject({
    url: "/a?a=1,2&b=3&b=4",
    body: '{"name":"Rex"}',
  });
  const fields = await post({ in: "formData", name: "pet[name]", required: true, ...text });
  expect(sent(fields, { body: { "pet[name]": "Rex" } }).body).toBe("pet%5Bname%5D=Rex");
  expect((await post({ in: "formData", name: "photo", type: "file" })).problem).toContain("multipart/form-data");
});

test.each([
  ["method HEAD", "HEAD /a", {}],
  ["path is too long", `GET ${"/{a}".repeat(501)}`, {}],
  ["over 200 parameters", "GET /a", { parameters: Array.from({ length: 201 }, (_, n) => parameter("query", `p${n}`)) }],
  ["a GET cannot have", "GET /a", taking(text)],
  ["application/xml", "POST /a", taking(text, "application/xml")],
  ['"meta" holds objects', "POST /a", taking({ properties: { meta: { type: "object" } }, required: ["meta"] }, form)],
  ["goes in the cookie", "GET /a", { parameters: [parameter("cookie", "session", { required: true })] }],
  ['unknown place "url"', "GET /a", { parameters: [parameter("url", "id", { required: true })] }],
  ["matrix style", "GET /{id}", { parameters: [parameter("path", "id", { style: "matrix" })] }],
  ["never fetched", "GET /a", { parameters: [{ $ref: "common.yaml#/page" }] }],
  ["not in the document", "POST /a", { requestBody: { $ref: "#/constructor" } }],
  ["without end", "POST /a", { requestBody: { $ref: "#/paths/~1a/post/requestBody" } }],
])("an operation that cannot be a tool says: %s", async (reason, route, operation) => {
  expect(await readOne(route, operation)).toMatchObject({ ok: false, problem: expect.stringContaining(reason) });
});
