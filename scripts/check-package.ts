// Proves that the package stands alone: packs it, installs it outside the checkout and runs a demo task there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { demoTasks } from "@roundtrip/demo";
import { type Product, startProduct } from "@roundtrip/testkit/product";
import { waitUntil } from "../apps/cli/src/processes/wait";
import { fromRoot } from "./paths";

const runTimeoutMs = 120_000;
const email = "admin@example.com";

interface Run {
  status: string;
  answer: string | null;
  requestCount: number;
}

async function installPackage(folder: string): Promise<string> {
  const npm = (cwd: string, ...args: string[]): unknown =>
    execFileSync("npm", [...args, "--loglevel=error"], { cwd, stdio: "inherit" });
  npm(fromRoot(), "pack", "--pack-destination", folder);
  const [tarball] = await readdir(folder);
  await writeFile(path.join(folder, "package.json"), "{}");
  npm(folder, "install", "--prefix", folder, "--no-audit", "--no-fund", `./${tarball}`);
  return path.join(folder, "node_modules/.bin/roundtrip");
}

async function checkPages({ url, setupLink }: Product): Promise<void> {
  assert(setupLink, "a fresh install prints a set-up link");
  const page = await fetch(setupLink);
  assert.equal(page.status, 200, "the set-up page loads");
  const script = /\/_next\/static\/[^"]+\.js/.exec(await page.text())?.[0];
  assert.equal((await fetch(`${url}${script}`)).status, 200, "the page's scripts load");
}

async function runDemoTask(product: Product): Promise<Run> {
  const [task] = demoTasks;
  assert(task, "the demo has a task");
  await product.apply(`users: [{ email: ${email}, role: admin }]`);
  const headers = { authorization: `Bearer ${await product.token(email)}`, "content-type": "application/json" };
  async function api<Reply>(method: string, route: string, body?: string): Promise<Reply> {
    const response = await fetch(`${product.url}/api/v1/${route}`, { method, headers, body });
    const text = await response.text();
    assert.equal(response.status, 200, `${method} ${route}: ${text}`);
    return JSON.parse(text);
  }

  const { id } = await api<{ id: string }>("POST", "threads", JSON.stringify({ agent: "demo" }));
  for (const file of task.files) await api("PUT", `threads/${id}/files/${file.path}`, file.text);
  const { runId } = await api<{ runId: string }>(
    "POST",
    `threads/${id}/messages`,
    JSON.stringify({ text: task.prompt }),
  );
  const read = (): Promise<Run> => api("GET", `runs/${runId}`);
  await waitUntil(async () => !["queued", "running"].includes((await read()).status), runTimeoutMs);
  return read();
}

const folder = await mkdtemp(path.join(tmpdir(), "roundtrip package "));
let product: Product | undefined;
try {
  product = await startProduct({ bin: await installPackage(folder) });
  await checkPages(product);
  const run = await runDemoTask(product);
  assert.equal(run.status, "done");
  assert(run.answer && run.requestCount > 1, "the task ends in an answer after several requests");
  console.log(`The installed package answered a demo task in ${run.requestCount} requests.`);
} catch (error) {
  console.error(product?.output() ?? "");
  throw error;
} finally {
  await product?.stop();
  await rm(folder, { recursive: true, force: true });
}
