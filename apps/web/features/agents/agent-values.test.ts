import { expect, test } from "vitest";
import { changedParts, reapply, toSaveInput, toValues } from "./agent-values";

const definition = {
  description: "Answers questions.",
  model: "anthropic/claude-sonnet-5-6",
  models: ["home/qwen3"],
  effort: "high",
  fallbackModel: "home/qwen3",
  instructions: "Be brief.",
  tools: ["files", "shop.*"],
  limits: { requests: 50, minutes: 30, usd: 0.5 },
  maskKeyShapes: false,
  folders: [{ folder: "finance/Books", writable: true }],
  groups: ["support", "finance"],
};
const base = toValues("support", definition);

test("an agent passes through the form unchanged", () => {
  expect(toSaveInput(base)).toEqual({ name: "support", ...definition });
});

test("a limit of zero stays zero, and an empty field is no limit", () => {
  const limits = { requests: 50, minutes: 30, usd: 0, tokens: 0 };
  expect(toSaveInput(toValues("support", { ...definition, limits })).limits).toEqual(limits);
  expect(toSaveInput({ ...base, usd: "", tokens: "1.5M" }).limits).toEqual({
    requests: 50,
    minutes: 30,
    tokens: 1.5e6,
  });
});

test("unticking and ticking a tool again is not a change", () => {
  expect(changedParts(base, { ...base, tools: ["shop.*", "files"] })).toEqual([]);
});

test("making a folder read-only is a change", () => {
  expect(changedParts(base, { ...base, folders: [{ folder: "finance/Books", writable: false }] })).toEqual(["folders"]);
});

test("keeping my edits keeps what the other admin changed elsewhere", () => {
  const mine = { ...base, instructions: "Be thorough.", requests: "10" };
  const theirs = { ...base, groups: ["finance"], requests: "20" };
  expect(reapply(base, mine, theirs)).toEqual({ ...mine, groups: ["finance"] });
});
