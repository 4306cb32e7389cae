// Proves that the package stands alone: installs it outside the checkout, from a tarball and from git (so as it was
// last committed), and runs a demo task there.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { demoTasks } from "@roundtrip/demo";
import { call } from "@roundtrip/testkit";
import { pdfOf } from "@roundtrip/testkit/documents";
import { type Product, startProduct } from "@roundtrip/testkit/product";
import { waitUntil } from "../apps/cli/src/processes/wait";
import { openDesk } from "./desk";
import { fromRoot } from "./paths";

const runTimeoutMs = 120_000;
const email = "admin@example.com";

interface Run {
  status: string;
  answer: string | null;
  requestCount: number;
}

function npm(cwd: string, ...args: string[]): void {
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, stdio: "inherit" });
}

/** Each gives what `npm install` takes. */
const sources: Record<string, (folder: string) => Promise<string>> = {
  async "a tarball"(folder) {
    npm(fromRoot(), "pack", "--pack-destination", folder);
    return `./${(await readdir(folder))[0]}`;
  },
  git: async () => `git+${pathToFileURL(fromRoot())}`,
};

async function install(folder: string, source: string): Promise<string> {
  await writeFile(path.join(folder, "package.json"), "{}");
  npm(folder, "install", "--prefix", folder, "--no-audit", "--no-fund", source);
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

/** The readers, the writers and just-bash's Python and SQLite all load files of their own, which a bundle can lose. */
async function checkOfficeWork(product: Product): Promise<void> {
  const { mock, newThread, act } = await openDesk(product, email);
  try {
    const threadId = await newThread({ "a.pdf": await pdfOf([["Total 42"]]) });
    await act(threadId, call("write_file", { path: "b.xlsx", content: "sum,43" }));
    await act(threadId, call("write_file", { path: "c.docx", content: "Page 44" }));
    assert.match((await act(threadId, call("read_file", { path: "a.pdf", picture: true }))).result, /"type":"image"/);
    const command = `cat /converted/*.pdf.txt /converted/*/*.csv /converted/c*; python3 -c 'print(5 * 9)'; sqlite3 :memory: 'select 2 * 23'`;
    const { result } = await act(threadId, call("shell", { command, convert: ["."] }));
    assert.match(result, /Total 42.*sum,43.*Page 44.*45.*46/);
  } finally {
    await mock.close();
  }
}

if (spawnSync("git", ["rev-parse", "HEAD"], { cwd: fromRoot() }).status !== 0) {
  console.log("This is no git checkout, so only the tarball is checked.");
  delete sources.git;
}

for (const [name, sourceIn] of Object.entries(sources)) {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip package "));
  let product: Product | undefined;
  try {
    const bin = await install(folder, await sourceIn(folder));
    product = await startProduct({ bin, env: { ROUNDTRIP_SHELL: "just-bash" } });
    await checkPages(product);
    const run = await runDemoTask(product);
    assert.equal(run.status, "done");
    assert(run.answer && run.requestCount > 1, "the task ends in an answer after several requests");
    await checkOfficeWork(product);
    console.log(`Installed from ${name}, it answered a demo task in ${run.requestCount} requests.`);
  } catch (error) {
    console.error(product?.output() ?? "");
    throw error;
  } finally {
    await product?.stop();
    await rm(folder, { recursive: true, force: true });
  }
}
