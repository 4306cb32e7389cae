import { harnessLimits } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { placementProblems } from "./placement";
import { prepareRequest } from "./request";
import { bytesPerToken, tokensOfTool } from "./tokens";

const input = { type: "object", properties: { a: {}, b: {} } };
const form = { "Content-Type": "application/x-www-form-urlencoded" };

function prepare(tool, given, headers = {}) {
  const inputText = typeof given === "string" ? given : JSON.stringify(given);
  const endpoint = { method: "POST", path: "/x", input, ...tool };
  return prepareRequest({ baseUrl: "http://a.test", headers }, endpoint, { inputText, idempotencyKey: "k" });
}

test("a header takes its parameter out of the query, is left out with it, and never replaces the connector's", () => {
  const tool = { method: "GET", headers: { "X-A": "{a}", "X-Account": "{b}", "X-C": "{c}", "X-Version": "2" } };
  const { url, headers } = prepare(tool, { a: [1, "b"], b: "theirs" }, { "x-account": "ours" }).request;
  expect(url).toBe("http://a.test/x");
  expect(headers).toMatchObject({ "x-a": "1,b", "x-account": "ours", "x-version": "2" });
  expect(headers).not.toHaveProperty("x-c");
});

test("a tool's content type comes before its connector's", () => {
  expect(prepare({ headers: form }, { a: 1 }, { "Content-Type": "application/json" }).request).toMatchObject({
    headers: { "content-type": form["Content-Type"] },
    body: "a=1",
  });
});

test("a body of its own keeps every digit, and is absent with its parameter", () => {
  expect(prepare({ bodyParameter: "a" }, '{"a":[9007199254740993]}').request.body).toBe("[9007199254740993]");
  expect(prepare({ bodyParameter: "a" }, {}).request.body).toBeUndefined();
});

test.each([
  ["one line of ASCII", { headers: { "X-A": "{a}" } }, { a: "1\r\nX-B: 2" }],
  ["too large an exponent", { headers: { "X-A": "{a}" } }, '{"a":1e999}'],
  ['"b" has no place', { bodyParameter: "a" }, { a: [], b: 1 }],
  ["must be an object", { bodyParameter: "a", headers: form }, { a: [1] }],
  ['"Shop" is set by the tool itself', { bodyParameter: "a", path: "/x?shop=ours" }, { a: { Shop: "theirs" } }],
])("a call is refused: %s", (problem, tool, given) => {
  expect(prepare(tool, given).problem).toContain(problem);
});

test.each([
  ['no parameter named "c"', { headers: { "X-C": "{c}" } }],
  ["one parameter alone", { headers: { "X-A": "v{a}" } }],
  ["A GET has no body", { method: "GET", bodyParameter: "a" }],
  ["cannot be the body too", { path: "/{a}", bodyParameter: "a" }],
  ['"b" has no place', { bodyParameter: "a" }],
  ["not in the query", { commaLists: ["a"] }],
])("a tool is refused: %s", (problem, tool) => {
  expect(placementProblems({ method: "POST", path: "/x", input, ...tool })).toMatchObject([
    { message: expect.stringContaining(problem) },
  ]);
});

test("a tool's tokens are estimated from its bytes, as the harness does", () => {
  const tokensWith = (description) => tokensOfTool({ name: "t", description, input });
  expect(bytesPerToken).toBe(harnessLimits.bytesPerTokenTypical);
  expect(tokensWith("é".repeat(35)) - tokensWith("")).toBe(70 / bytesPerToken);
});
