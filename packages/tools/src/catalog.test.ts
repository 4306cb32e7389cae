import { expect, test } from "vitest";
import { builtInTools, memoryWorkspace, selectToolNames } from "./index";

const web = { network: {}, privateHosts: [], searchUrl: "https://search.invalid" };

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
  const tools = builtInTools(["*"], { workspace: memoryWorkspace(), web });
  expect(tools).toHaveLength(10);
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

test("web_search is offered only with a search server", () => {
  const namesWith = (given) =>
    builtInTools(["web"], { workspace: memoryWorkspace(), web: given }).map(({ name }) => name);
  expect(namesWith(web)).toEqual(["web_fetch", "web_search"]);
  expect(namesWith({ ...web, searchUrl: null })).toEqual(["web_fetch"]);
  expect(namesWith(undefined)).toEqual([]);
});
