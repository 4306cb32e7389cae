// Times the first reading of large files while other runs stream, and a trivial shell call under each engine.
// Linux only, since it reads memory from /proc. Run `npm run build` first.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { call, says, startMockAnthropic } from "@roundtrip/testkit";
import { pdfOf, zipOf } from "@roundtrip/testkit/documents";
import { descendantsOf, type Product, startProduct } from "@roundtrip/testkit/product";
import { type Desk, openDesk } from "./desk";

const email = "admin@example.com";
const [streamCount, rounds, mountedCount] = [5, 11, 2_000];

function residentMb(pids: readonly number[]): number {
  const kilobytes = pids.map((pid) => {
    try {
      return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return Math.round(kilobytes.reduce((sum, each) => sum + each, 0) / 1024);
}

/** The worker, and whatever it has started. */
function workerPids(product: Product): number[] {
  const worker = descendantsOf(product.command.child.pid ?? 0).find(({ command }) => command.includes("worker.js"));
  if (!worker) throw new Error("The worker was not found.");
  return [worker.pid, ...descendantsOf(worker.pid).map(({ pid }) => pid)];
}

/** Starts runs whose answers trickle in, and follows them as a browser would. Ending them gives the longest pause. */
async function startStreams(product: Product, { api }: Desk): Promise<() => Promise<number>> {
  const mock = await startMockAnthropic();
  const provider = { name: "talk", baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] };
  await product.apply(
    JSON.stringify({ providers: [provider], agents: [{ name: "talker", model: "talk/claude-sonnet-5-6" }] }),
  );
  mock.respond(() => says("word ".repeat(3_000), { chunkChars: 5, chunkDelayMs: 20 }));
  const headers = { authorization: `Bearer ${await product.token(email)}` };
  const ended = new AbortController();
  let longestMs = 0;
  const runIds: unknown[] = [];
  for (let count = 0; count < streamCount; count++) {
    const { id } = await api("/threads", "POST", '{"agent":"talker"}');
    runIds.push((await api(`/threads/${id}/messages`, "POST", '{"text":"Talk"}')).runId);
    const { body } = await fetch(`${product.url}/api/v1/threads/${id}/events`, { headers, signal: ended.signal });
    let last = performance.now();
    function write(): void {
      longestMs = Math.max(longestMs, performance.now() - last);
      last = performance.now();
    }
    body?.pipeTo(new WritableStream({ write })).catch(() => {});
  }
  await sleep(2_000);
  longestMs = 0;
  return async () => {
    ended.abort();
    for (const runId of runIds) {
      if ((await api(`/runs/${runId}`)).status !== "running") throw new Error("A run stopped streaming early.");
      await api(`/runs/${runId}/stop`, "POST");
    }
    await mock.close();
    return Math.round(longestMs);
  };
}

async function timeReading(path: string, content: Uint8Array, input: object, expected: string): Promise<void> {
  await withDesk({}, async (product, desk) => {
    const threadId = await desk.newThread({ [path]: content });
    const endStreams = await startStreams(product, desk);
    const idleMb = residentMb(workerPids(product));
    let peakMb = idleMb;
    const watch = setInterval(() => {
      peakMb = Math.max(peakMb, residentMb(workerPids(product)));
    }, 50);
    const first = await desk.act(threadId, call("read_file", { path, ...input }));
    clearInterval(watch);
    const pauseMs = await endStreams();
    if (!first.result.includes(expected)) throw new Error(`${path} was misread.`);
    console.log(
      `${path}, ${(content.length / 2 ** 20).toFixed(1)} MB: its end is read in ${first.ms} ms; the worker and its programs peak at ` +
        `${peakMb} MB, from ${idleMb}; the longest pause in ${streamCount} other streams is ${pauseMs} ms`,
    );
  });
}

async function timeShell(engine: string): Promise<void> {
  await withDesk({ ROUNDTRIP_SHELL: engine }, async (_, { api, mock, newThread, act }) => {
    const { id: folderId } = await api("/folders", "POST", '{"name":"Many"}');
    const files = Array.from({ length: mountedCount }, (_, n) => [
      `${n % 20}/${n}.txt`,
      crypto.randomUUID().repeat(114),
    ]);
    await api(`/folders/${folderId}/files/many.zip`, "PUT", zipOf(Object.fromEntries(files)));
    await api(`/folders/${folderId}/unpack`, "POST", '{"path":"many.zip"}');
    await api(`/folders/${folderId}/files/many.zip`, "DELETE");
    for (const count of [0, mountedCount]) {
      const threadId = await newThread();
      if (count > 0) await api(`/threads/${threadId}/mounts/${folderId}`, "PUT", "{}");
      const times: number[] = [];
      for (let round = 0; round < rounds; round++) {
        // About what a quick model takes to write its next call.
        await sleep(1_000);
        times.push((await act(threadId, call("shell", { command: "echo hello" }))).ms);
      }
      const { result } = await act(threadId, call("shell", { command: "find . -type f | wc -l" }));
      if (!result.includes(`"${count}\\n"`)) throw new Error(`The copy does not hold ${count} files: ${result}`);
      const used = /The engine is ([\w-]+)/.exec(JSON.stringify(mock.requests.at(-1)?.body))?.[1];
      const sorted = times.toSorted((a, b) => a - b);
      console.log(
        `${used}, ${count} files of 4 KB: median ${sorted[rounds >> 1]} ms, slowest ${sorted.at(-1)} ms, first ${times[0]} ms`,
      );
    }
  });
}

/** A fresh product each time, so that nothing is warm. */
async function withDesk(
  env: Record<string, string>,
  work: (product: Product, desk: Desk) => Promise<void>,
): Promise<void> {
  const product = await startProduct({ env });
  const desk = await openDesk(product, email);
  await work(product, desk).finally(() => Promise.all([product.stop(), desk.mock.close()]));
}

const pages = Array.from({ length: 300 }, (_, page) =>
  Array.from(
    { length: 45 },
    (_, line) => `Clause ${page + 1}.${line + 1}: ${crypto.randomUUID()} shall be paid within thirty days of delivery.`,
  ),
);
await timeReading("contract.pdf", await pdfOf(pages), { page: 300 }, "Clause 300.45");

const rows = Array.from(
  { length: 700_000 },
  (_, row) => `${1_000_000 + row},2026-03-05,Müller GmbH,${crypto.randomUUID()},12.5`,
);
await timeReading("orders.csv", Buffer.from(rows.join("\n")), { line: rows.length }, "1699999,");

for (const engine of ["bubblewrap", "just-bash"]) await timeShell(engine);
