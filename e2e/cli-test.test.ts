import { writeFile } from "node:fs/promises";
import path from "node:path";
import { says, startMockAnthropic } from "@roundtrip/testkit";
import { startProduct } from "@roundtrip/testkit/product";
import { expect, onTestFinished, test } from "vitest";
import { clientOf } from "./api-fixtures";

test("roundtrip test runs an agent's tests, compares a draft with the round before, and fails if one does", async () => {
  const [product, mock] = await Promise.all([startProduct(), startMockAnthropic()]);
  onTestFinished(() => Promise.all([product.stop(), mock.close()]));
  const agent = "{ name: helper, model: mock/claude-sonnet-5-6, instructions: Be kind. }";
  await product.apply(`
    providers: [{ name: mock, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }]
    users: [{ email: admin@example.com, role: admin }]
    agents: [${agent}]`);
  mock.respond(({ body }) => says(body.system[0].text === "Be kind." ? "Good morning." : "Go away."));
  const admin = clientOf(product.url, { authorization: `Bearer ${await product.token("admin@example.com")}` });
  const run = (...args) => product.cli("test", "helper", "--user", "Admin@example.com", ...args);
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining("helper has no tests") });

  const runId = await admin.say(await admin.newThread(), "Hello");
  await admin.runOnce("done", runId);
  await admin.json("POST", `/runs/${runId}/tests`, { name: "Greets", expectations: { answer: ["good morning"] } });
  expect(await run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Version 1\npass {2}Greets \(1 request, \$0\.\d+\)\n1 of 1 passed/),
  });

  const draft = path.join(product.dataDir, "draft.yaml");
  await writeFile(draft, `agents: [${agent.replace("kind", "rude")}]`);
  const { code, stdout, stderr } = await run("--draft", draft);
  expect(stdout).toMatch(
    /^Draft, compared with the round before: Version 1\nFAIL {2}Greets .*before: passed.*\n +The answer lacks “good morning”\./,
  );
  expect([code, stderr.trim()]).toEqual([1, "1 of 1 failed."]);
  expect(mock.refused).toEqual([]);
});
