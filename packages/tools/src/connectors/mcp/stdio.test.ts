import { spawnSync } from "node:child_process";
import { mockProgram } from "@roundtrip/testkit/mcp";
import { expect, onTestFinished, test, vi } from "vitest";
import { openServer } from "./fixture";

const about = async (call) => JSON.parse((await call("about")).text);

test("a program gets its own variables and the search path, and no other", async () => {
  vi.stubEnv("ROUNDTRIP_SECRET", "not for programs");
  onTestFinished(() => vi.unstubAllEnvs());
  const { list, call } = openServer({ ...mockProgram(), env: { WIKI_SPACE: "team" } });
  expect((await list()).server.protocol).toBe("2026-07-28");
  expect((await about(call)).env).toEqual({ PATH: process.env.PATH, WIKI_SPACE: "team" });
});

test("a hundred calls at once share one process, which may print noise", async () => {
  const { call } = openServer(mockProgram());
  const [noise, ...all] = await Promise.all([call("noise"), ...Array.from({ length: 100 }, () => about(call))]);
  expect(noise.text).toBe("Heard.");
  expect(new Set(all.map(({ pid }) => pid)).size).toBe(1);
});

test("an abort reaches the program, which goes on serving", async () => {
  const { call } = openServer(mockProgram());
  const stop = new AbortController();
  await call("wait", {}, { signal: stop.signal, progress: () => stop.abort() }).catch(() => {});
  await expect.poll(async () => (await about(call)).cancellations).toBe(1);
});

test.each([
  ["exit", "The disk is full."],
  ["flood", "over 20 MB"],
  ["chatter", "kept printing"],
])("after %s the outcome is unknown, and the next call starts the program again", async (tool, words) => {
  const { call } = openServer(mockProgram());
  const { pid } = await about(call);
  expect(await call(tool)).toMatchObject({ delivery: "unanswered", text: expect.stringContaining(words) });
  expect((await about(call)).pid).not.toBe(pid);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test.each([
  [{ command: "no-such-program --flag", args: [] }, 'The program "no-such-program --flag" was not found'],
  [{ command: "sh", args: ["-c", "echo Missing key; exit 3"] }, "exited (code 3). Its last words: Missing key."],
  [{ command: process.execPath, args: ["-e", "console.error('WIKI_TOKEN is not set')"] }, "WIKI_TOKEN is not set"],
])("a program that cannot start says why: %j", async (command, words) => {
  await expect(openServer(command).list()).rejects.toThrow(words);
});

test("a program behind a wrapper ends with its connection", async () => {
  const { command, args } = mockProgram();
  const { call, close } = openServer({
    command: "sh",
    args: ["-c", '"$@"; true', "sh", command, ...args],
    env: { LINGER: "1" },
  });
  const { pid } = await about(call);
  await close();
  // In a container with no init, an orphan that has died stays on the list.
  await expect.poll(() => spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout.toString()).toMatch(/^\s*(Z.*)?\s*$/);
});
