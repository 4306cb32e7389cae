import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { freePort } from "@roundtrip/testkit/product";
import { fromRoot } from "../../scripts/paths";
import { against, median, spread } from "../rig/figures";
import { until } from "../rig/meters";

/** From `npm start` to the first page, in a checkout that is built and on a data folder that has been used. */
export async function start(): Promise<void> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "roundtrip-bench-"));
  const timesMs: number[] = [];
  try {
    await timeStart(dataDir);
    while (timesMs.length < 3) timesMs.push(await timeStart(dataDir));
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
  console.log(`npm start → first page: ${spread(timesMs)}`);
  against("npm start → first page, s", median(timesMs) / 1000, { atMost: 5 });
}

async function timeStart(dataDir: string): Promise<number> {
  const port = await freePort();
  const env = { PATH: process.env.PATH, HOME: dataDir, PORT: `${port}`, ROUNDTRIP_DATA_DIR: dataDir };
  const startedAt = performance.now();
  const child = spawn("npm", ["start", "--no-update-notifier"], { cwd: fromRoot(), env, stdio: "ignore" });
  const exit = once(child, "exit");
  const hasPage = async (): Promise<boolean> => {
    const response = await fetch(`http://127.0.0.1:${port}/`).catch(() => null);
    return response?.ok === true && (await response.text()).includes("</html>");
  };
  try {
    await until(hasPage, 25, 120_000);
    return performance.now() - startedAt;
  } finally {
    child.kill("SIGTERM");
    await exit;
  }
}
