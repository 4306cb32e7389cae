import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { calls, says, startMockOpenAi } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";

test("the README's example has twenty lines, and runs as it is written", async () => {
  const [, example] = /```ts\n(.*?)\n```/s.exec(await readFile(new URL("../README.md", import.meta.url), "utf8"));
  expect(example.split("\n")).toHaveLength(20);
  const mock = await startMockOpenAi({ server: "ollama", models: { qwen3: {} } });
  onTestFinished(() => mock.close());
  mock.script(calls("clock"), says("It is noon."));

  const running = promisify(execFile)(process.execPath, ["--import=tsx", "--input-type=module", "-", mock.url], {
    env: {},
  });
  running.child.stdin.end(example);
  expect((await running).stdout).toBe(`done It is noon.\n${mock.requests[1].bytes}\n`);
  expect(mock.requests[1].chat.messages.at(-1)).toMatchObject({
    role: "tool",
    content: expect.stringMatching(/^\d{4}-/),
  });
});
