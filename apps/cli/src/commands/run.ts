import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "@roundtrip/harness/journal";
import type { createThread, getRun, getThread, listAgents, sendMessage } from "@roundtrip/service";
import { Api, type ResultOf, segment } from "../client/api";
import { Approver } from "../client/approvals";
import { download, findUploads, prepareFolder, upload } from "../client/files";
import { follow } from "../client/follow";
import { Narrator } from "../client/narrator";
import { readPrompt } from "../client/prompt";
import { dollars, printJson, remark, requestsInWords } from "../client/terminal";
import type { Context } from "../context";
import { Exit, Failure } from "../failure";
import { runPollMs, stopWaitMs } from "../limits";

export interface RunOptions {
  agent?: string;
  thread?: string;
  model?: string;
  effort?: string;
  file: string[];
  out?: string;
  json: boolean;
  ask: boolean;
  wait: boolean;
}

type Run = ResultOf<typeof getRun>;

const exitCodes: Record<Run["status"], number> = {
  done: 0,
  failed: 2,
  paused: 3,
  waiting: 4,
  queued: 4,
  running: 4,
  stopped: 5,
};
/** As a shell reports SIGINT. */
export const interruptedCode = 130;

export async function run(
  { config, signal, impatience }: Context,
  words: string[],
  options: RunOptions,
): Promise<void> {
  const api = new Api(config);
  const uploads = await findUploads(options.file);
  const { text, isInputFree } = await readPrompt(words, options.ask, signal);
  if (options.out) await prepareFolder(options.out);

  const threadId = await openThread(api, options, signal);
  await upload(api, threadId, uploads, signal);
  signal.throwIfAborted();
  // The first Ctrl-C does not break this off: without its answer there would be no run to stop.
  const { runId } = await api.call<typeof sendMessage>("POST", `/threads/${threadId}/messages`, {
    json: { text },
    headers: { "idempotency-key": randomUUID() },
    signal: impatience,
  });

  const narrator = new Narrator();
  const written = new Set<string>();
  function onFrame(frame: Frame): void {
    if (!options.json) narrator.tell(frame);
    for (const { path, sha256 } of frame.type === "files.changed" ? frame.changes : [])
      if (!path.startsWith(".results/")) written[sha256 ? "add" : "delete"](path);
  }
  const url = `${api.url}/threads/${threadId}`;
  try {
    await follow(
      api,
      { threadId, runId, approver: new Approver(api, isInputFree), isPatient: options.wait, onFrame },
      signal,
    );
  } catch (error) {
    if (!signal.aborted)
      throw error instanceof Failure ? new Failure(`${error.message} The run may still be going: ${url}`) : error;
  } finally {
    narrator.endLine();
  }

  const report = await (signal.aborted
    ? stop(api, runId, impatience)
    : api.call<typeof getRun>("GET", `/runs/${runId}`));
  const saved = options.out && !signal.aborted ? await download(api, threadId, written, options.out) : [];
  if (options.json) printJson({ ...report, files: [...written], url });
  else for (const line of [...saved.map((local) => `· Saved ${local}`), endInWords(report), url]) remark(line);
  throw new Exit(signal.aborted ? interruptedCode : exitCodes[report.status]);
}

async function openThread(
  api: Api,
  { agent, thread, model, effort }: RunOptions,
  signal: AbortSignal,
): Promise<string> {
  if (thread === undefined) {
    const json = { agent: agent ?? (await onlyAgent(api, signal)), model, effort };
    return (await api.call<typeof createThread>("POST", "/threads", { json, signal })).id;
  }
  const { id, agent: current } = await api.call<typeof getThread>("GET", `/threads/${segment(thread)}`, { signal });
  if (!model && !effort) return id;
  const efforts = current.choices.find((choice) => choice.model === model)?.efforts;
  const json = { model: model ?? current.model, effort: effort ?? efforts?.find((level) => level === current.effort) };
  await api.send("PUT", `/threads/${id}/model`, { json, signal });
  return id;
}

async function onlyAgent(api: Api, signal: AbortSignal): Promise<string> {
  const usable: ResultOf<typeof listAgents> = [];
  for await (const agent of api.list<(typeof usable)[number]>("/agents", {}, signal))
    if (agent.usable) usable.push(agent);
  const real = usable.filter(({ isDemo }) => !isDemo);
  const [only, ...others] = real.length > 0 ? real : usable;
  if (!only) throw new Failure("No agent is open to you. Ask an admin.");
  if (others.length > 0)
    throw new Failure(`Choose an agent with --agent: ${usable.map(({ name }) => name).join(", ")}.`);
  return only.name;
}

async function stop(api: Api, runId: string, signal: AbortSignal): Promise<Run> {
  const giveUpAt = Date.now() + stopWaitMs;
  for (;;) {
    const report = await api.call<typeof getRun>("POST", `/runs/${runId}/stop`, { signal });
    if (/done|stopped|failed/.test(report.status) || Date.now() > giveUpAt) return report;
    await sleep(runPollMs, undefined, { signal });
  }
}

function endInWords({ status, message, requestCount, costMicroUsd }: Run): string {
  const size = `${requestsInWords(requestCount)}, ${dollars(costMicroUsd)}`;
  if (status === "waiting")
    return `The run waits for an approval (${size}). It goes on once that is decided in the browser.`;
  const words = {
    done: "Done",
    failed: "Failed",
    paused: "Paused",
    stopped: "Stopped",
    queued: "Still going",
    running: "Still going",
  };
  return `${words[status]} (${size}).${message ? ` ${message}` : ""}`;
}
