import { descendantsOf, stillAlive } from "@roundtrip/testkit/product";
import { expect, test } from "vitest";
import { admin, adminConfig, createThread, health, started } from "./cli-fixtures";

function killAll(processes) {
  for (const { pid } of processes) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

test.each([
  ["the command alone", () => false],
  ["everything", () => true],
  ["everything but Postgres", ({ command }) => !command.includes("postgres")],
])("after a kill -9 of %s, the same start works and nothing is lost or left over", async (_, isKilled) => {
  const first = await started();
  await first.apply(adminConfig);
  const token = await first.token(admin);
  const { child } = first.command;
  const processes = descendantsOf(child.pid);

  // Frozen first, so that it cannot react to its children's deaths.
  child.kill("SIGSTOP");
  killAll(processes.filter(isKilled));
  child.kill("SIGKILL");

  const second = await started({ dataDir: first.dataDir, env: { PORT: new URL(first.url).port } });
  expect((await createThread(second.url, token)).status).toBe(200);
  await expect.poll(() => stillAlive(processes)).toEqual([]);
});

test("a kill -9 of the command leaves no process behind, with no later start to clear up", async () => {
  const product = await started();
  const processes = descendantsOf(product.command.child.pid);
  expect(processes.length).toBeGreaterThan(3);
  product.command.child.kill("SIGKILL");
  await expect.poll(() => stillAlive(processes)).toEqual([]);
});

test("the web process, the worker and Postgres are each restarted after a crash, and nothing else with them", async () => {
  const product = await started();
  const parts = { "The web process": /next-server/, "The worker": /worker\.js/, Postgres: /postgres -D/ };
  for (const [name, pattern] of Object.entries(parts)) {
    const { length: before } = product.output();
    killAll(descendantsOf(product.command.child.pid).filter(({ command }) => pattern.test(command)));
    await product.command.printed(new RegExp(`${name} is running again`));
    await expect.poll(() => health(product.url)).toBe(200);
    const restarts = product
      .output()
      .slice(before)
      .matchAll(/^(.*) ended .*; restarting it$/gm);
    expect(new Set([...restarts].map(([, which]) => which))).toEqual(new Set([name]));
  }
});
