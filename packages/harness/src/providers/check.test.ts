import { call, calls, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { startProvider } from "../loop/fixture";
import { checkModel } from "./check";
import { startServer } from "./openai/fixture";

const both = replies([thinking("Both."), ...["north", "south"].map((locker) => call("open_locker", { locker }))]);
const tells = ({ bytes }) => says(`${/number (\d+)/.exec(bytes)[1]}${bytes.includes("base64") ? ", and green" : ""}`);

async function check(model, mock, ...steps) {
  const saved = [];
  mock.script(...steps);
  mock.respond(tells);
  const save = async (body) => void saved.push([body.join(""), mock.requests.length]);
  const report = await checkModel(model, save, new AbortController().signal);
  expect(saved, "each is saved before it is sent").toEqual(mock.requests.map(({ bytes }, n) => [bytes.toString(), n]));
  return report;
}

test.each([undefined, "deepseek", "mistral"])("an able model shows every ability (preset %s)", async (preset) => {
  const { mock, model } = await startProvider(preset);
  const report = await check(model({ id: "claude-sonnet-5-6" }), mock, both);
  expect(Object.values(report.abilities)).toEqual(Array(7).fill(true));
  expect([report.problem, report.requests, report.costMicroUsd > 0]).toEqual([null, 2, true]);
});

test("a plain model is usable, and what it lacks is told", async () => {
  const { mock, model } = await startServer({ reportsUsage: false, models: { "mock-model": { vision: false } } });
  expect(await check(model, mock, calls("open_locker", { locker: "north" }))).toEqual({
    abilities: {
      answers: true,
      calls: true,
      results: true,
      parallelCalls: false,
      pictures: false,
      reasoning: false,
      usage: false,
    },
    problem: null,
    requests: 3,
    costMicroUsd: null,
  });
});

test.each([
  [[says("I would open them.")], "without calling the tool"],
  [[calls("open_locker", "{locker: north}")], "not valid JSON"],
  [[both, says("They hold 12.")], "did not hold what the tool returned"],
])("a model that agents cannot work with is explained in a sentence", async (steps, problem) => {
  const { mock, model } = await startServer();
  expect((await check(model, mock, ...steps)).problem).toContain(problem);
});
