import { prepareCall } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { builtInTools } from "../catalog";
import { lower, openBench } from "../fixture";
import { limits } from "../limits";
import { memoryWorkspace } from "../workspace/memory";

const text = (length) => "a".repeat(length);
const paths = (length) => Array.from({ length }, (_, n) => `${n}.csv`);

test.each([
  ["search_files", "query", limits.queryCharsMax, text, {}],
  ["write_file", "from", limits.writeSourcesMax, paths, { path: "a.xlsx" }],
  ["shell", "command", limits.commandCharsMax, text, {}],
  ["shell", "seconds", limits.commandSecondsMax, Number, { command: "true" }],
  ["shell", "only", limits.shellPathsMax, paths, { command: "true" }],
  ["shell", "convert", limits.shellPathsMax, paths, { command: "true" }],
  ["web_search", "query", limits.queryCharsMax, text, {}],
  ["web_search", "page", limits.webSearchPagesMax, Number, { query: "tea" }],
])("%s takes a %s of %i, and names that limit to one past it", async (name, field, max, sized, rest) => {
  const [tool] = builtInTools([name], { workspace: memoryWorkspace(), web: { searchUrl: "http://find.example" } });
  const prepare = (size) => prepareCall(tool, JSON.stringify({ ...rest, [field]: sized(size) }));
  expect((await prepare(max)).ok).toBe(true);
  expect((await prepare(max + 1)).problem).toMatch(new RegExp(`"${field}" must (NOT have more than|be <=) ${max}\\b`));
});

test("the size of a file that is written, and of its sources together", async () => {
  lower(limits, { fileBytesMax: 10 });
  const { call, workspace } = openBench({ "a.csv": text(5), "b.csv": text(6) });
  const refusal = { isError: true, text: expect.stringContaining("over the limit of 10 bytes") };
  expect(await call("write_file", { path: "c", content: text(11) })).toMatchObject(refusal);
  expect(await call("write_file", { path: "c.xlsx", from: ["a.csv", "b.csv"] })).toMatchObject(refusal);
  expect(await workspace.list()).toHaveLength(2);
  expect((await call("write_file", { path: "c", content: text(10) })).text).toBe("Created c (10 bytes).");
});
