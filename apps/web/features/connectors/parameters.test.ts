import { expect, test } from "vitest";
import { followPath, rowsOf, schemaOf } from "./parameters";

const object = (properties, more) => ({ type: "object", properties, ...more });

test.each([
  object({}),
  object({ a: { description: "A day.", format: "date", type: "string" } }, { required: ["a"] }),
  object({ a: { type: "string", enum: ["x", "y"] }, b: { type: "integer" } }, { additionalProperties: false }),
  object({ a: { type: "array", items: { type: "string" } } }),
])("%j is edited as rows, and comes back the same", (schema) => {
  expect(schemaOf(rowsOf(schema))).toEqual(schema);
});

test.each([
  object({ a: { type: "number", maximum: 5 } }),
  object({ a: { type: "integer", enum: [1] } }),
  object({ a: { type: "string", description: "Two\nlines" } }),
  object({ a: true }),
  object({}, { required: ["a"] }),
  object({}, { additionalProperties: { type: "string" } }),
  object({}, { $defs: {} }),
])("%j stays JSON, because rows would lose some of it", (schema) => {
  expect(rowsOf(schema)).toBeUndefined();
});

test("rows follow a path as it is typed, and one with a description outlives its braces", () => {
  const type = (input, ...paths) => paths.slice(1).reduce((rows, path, n) => followPath(rows, paths[n], path), input);
  const typed = type(rowsOf({}), "/", "/{i", "/{i}", "/{id}", "/{id}/{n}");
  expect(typed.parameters.map(({ name }) => name)).toEqual(["id", "n"]);
  typed.parameters[1].description = "A line's number.";
  expect(type(typed, "/{id}/{n}", "/").parameters).toMatchObject([{ name: "n" }]);
});
