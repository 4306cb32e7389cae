import { spawn } from "node:child_process";
import { expect, test } from "vitest";
import { supervise } from "./supervise";

const serves = 'process.send("ready"); setInterval(() => {}, 1000)';

/** A program whose nth launch runs the nth script. */
function scripted(...scripts) {
  const children = [];
  const lines = [];
  const starts = new Set();
  const program = {
    name: "The program",
    stopSignal: "SIGTERM",
    orphanSignal: "SIGKILL",
    graceMs: 200,
    advice: async () => "read its log",
    async launch() {
      const child = spawn(process.execPath, ["-e", scripts[children.length]], { stdio: ["ignore", 1, 2, "ipc"] });
      children.push(child);
      let ready = false;
      child.on("message", () => {
        ready = true;
      });
      return { child, isReady: (start) => starts.add(`${children.length} ${start}`) && ready };
    },
  };
  const interrupt = new AbortController();
  const started = supervise(program, { report: (line) => lines.push(line), signal: interrupt.signal });
  return { started, children, lines, starts, interrupt };
}

test("a program that cannot start is an error, and is not tried again", async () => {
  const { started, children } = scripted("process.exit(3)");
  await expect(started).rejects.toThrow("The program did not start (exit code 3); read its log.");
  expect(children).toHaveLength(1);
});

test("a program that crashes is restarted until it runs again", async () => {
  const { started, children, lines, starts } = scripted(serves, "process.exit(3)", serves);
  const running = await started;
  children[0].kill("SIGKILL");
  await expect.poll(() => lines).toContain("The program is running again");
  await running.stop();
  expect(lines[0]).toBe("The program ended (SIGKILL); restarting it");
  expect(children.map((child) => child.signalCode ?? child.exitCode)).toEqual(["SIGKILL", 3, "SIGTERM"]);
  expect([...starts]).toEqual(["1 first", "2 restart", "3 restart"]);
});

test("a program that ignores the request to stop is killed", async () => {
  const { started, children } = scripted(`process.on("SIGTERM", () => {}); ${serves}`);
  await (await started).stop();
  expect(children[0].signalCode).toBe("SIGKILL");
});

test("an interrupted start ends the program that was not yet ready", async () => {
  const { started, children, interrupt } = scripted("setInterval(() => {}, 1000)");
  interrupt.abort();
  await expect(started).rejects.toThrow("aborted");
  expect(children[0].signalCode).toBe("SIGTERM");
});
