import { expect, test } from "vitest";
import { z } from "zod";
import { describeApi } from "../../apps/web/server/rest/openapi";
import { breaksBetween } from "./api-breaks";

const input = {
  id: z.string(),
  text: z.string().max(10),
  size: z.int().min(1).default(5),
  mode: z.enum(["a", "b"]).nullable(),
};
const item = { name: z.string(), status: z.enum(["done"]), note: z.string().nullable() };

function documentOf({ route = {}, taken = {}, given = {}, access = "member" } = {}) {
  const objectOf = (shape) => z.object(Object.fromEntries(Object.entries(shape).filter(([, field]) => field)));
  const output = z.object({ items: z.array(objectOf({ ...item, ...given })) }).and(z.object({ total: z.int() }));
  const operation = { access, input: objectOf({ ...input, ...taken }), output };
  return describeApi(
    { All: [{ method: "post", path: "/things/{id}", id: "add", body: "json", operation, ...route }] },
    "",
  );
}

test.each([
  ["it is gone", { route: { method: "put" } }],
  ["operationId has changed", { route: { id: "create" } }],
  ["now for admins", { access: "admin" }],
  ["text is gone", { taken: { text: null } }],
  ["more is now required", { taken: { more: z.string() } }],
  ["text has a narrower maxLength", { taken: { text: z.string().max(9) } }],
  ["text has a narrower pattern", { taken: { text: z.string().max(10).regex(/a/) } }],
  ["size has a narrower minimum", { taken: { size: z.int().min(2).default(5) } }],
  ["size has another default", { taken: { size: z.int().min(1).default(6) } }],
  ["mode has a narrower enum", { taken: { mode: z.enum(["a"]).nullable() } }],
  ["mode no longer takes null", { taken: { mode: z.enum(["a", "b"]) } }],
  ["items[].name is gone", { given: { name: null } }],
  ["items[].name may now be null", { given: { name: z.string().nullable() } }],
  ["items[].name may now be number", { given: { name: z.number() } }],
  ["items[].name may now be absent", { given: { name: z.string().optional() } }],
  ["no longer answers with application/json", { route: { reply: "bytes" } }],
])("a break is found: %s", (problem, change) => {
  expect(breaksBetween(documentOf(), documentOf(change))).toEqual([expect.stringContaining(problem)]);
});

test("taking more and giving more is no break", () => {
  const taken = { text: z.string().optional(), size: z.number().default(5), more: z.string().optional() };
  const given = { status: z.enum(["done", "new"]), note: z.string(), more: z.int() };
  expect(breaksBetween(documentOf(), documentOf({ taken, given }))).toEqual([]);
});
