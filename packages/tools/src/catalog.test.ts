import { expect, test } from "vitest";
import { builtInTools, memoryWorkspace, selectToolNames } from "./index";

test("sets, names and globs select tools once each, in an order that the patterns cannot change", () => {
  expect(selectToolNames(["write_file", "files"])).toEqual([
    "list_dir",
    "read_file",
    "search_files",
    "write_file",
    "edit_file",
    "move_file",
    "delete_file",
  ]);
  expect(selectToolNames(["write_*", "read_file", "shop.*"])).toEqual(["read_file", "write_file"]);
  expect(selectToolNames([])).toEqual([]);
});

test("every schema is a plain object of described fields, which all providers accept", () => {
  const tools = builtInTools(["*"], { workspace: memoryWorkspace() });
  expect(tools).toHaveLength(8);
  for (const { inputSchema } of tools) {
    const { type, properties, required: _required, ...rest } = inputSchema;
    expect({ type, ...rest }).toEqual({ type: "object", additionalProperties: false });
    for (const field of Object.values(properties)) {
      expect(field).toMatchObject({ type: expect.any(String), description: expect.any(String) });
    }
  }
});

test("only tools that change nothing may overlap", () => {
  const reads = builtInTools(["files"], { workspace: memoryWorkspace() }).filter(({ effect }) => effect === "read");
  expect(reads.map(({ name }) => name)).toEqual(["list_dir", "read_file", "search_files"]);
});
