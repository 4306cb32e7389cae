import { setMaxListeners } from "node:events";
import { appendFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startMockAnthropic, startMockConnector } from "../../packages/testkit/src";
import { audit, type Evidence, type Verdict } from "./audit/audit";
import { collectDossiers, eventsOf } from "./audit/evidence";
import { Cleanup } from "./cleanup";
import type { Scene } from "./faults/fault";
import { Schedule } from "./faults/schedule";
import { figuresOf, seconds } from "./figures";
import { limits } from "./limits";
import { stepMicroUsdFor, Treasurer } from "./money/treasurer";
import { Api } from "./scenario/api";
import { configFor, emails } from "./scenario/config";
import { Crowd } from "./scenario/crowd";
import { Model } from "./scenario/model";
import { Orders } from "./scenario/orders";
import { Shop } from "./scenario/shop";
import { type Backend, Stack } from "./stack/stack";
import { waitFor } from "./wait";

export interface Options {
  seed: number;
  runs: number;
  backend: Backend;
  leaseSeconds: number;
}

export interface Report {
  options: Options;
  passed: boolean;
  verdicts: Verdict[];
  /** How often each kind happened. */
  faults: Record<string, number>;
  figures: Record<string, string>;
  durationMs: number;
  /** Deleted if the check passed. */
  logFolder: string;
}

/** What the parts of one check share. */
interface Session {
  options: Options;
  folder: string;
  cleanup: Cleanup;
  signal: AbortSignal;
  log(line: string): void;
  /** For what is wrong, but lets the check go on. */
  note(problem: string): void;
  /** For what does not. */
  halt(error: unknown): void;
}

type Findings = Pick<Report, "verdicts" | "faults" | "figures">;

/** Runs the check on one backend. Rejects only if it is interrupted. Either way, no process is left. */
export async function runChaos(options: Options, interrupt: AbortSignal, progress?: Session["log"]): Promise<Report> {
  const startedAt = performance.now();
  const folder = await mkdtemp(path.join(tmpdir(), `roundtrip-chaos-${options.backend}-`));
  const halted = new AbortController();
  const signal = AbortSignal.any([interrupt, halted.signal]);
  setMaxListeners(0, signal);
  const mishaps: string[] = [];

  function log(line: string): void {
    appendFileSync(path.join(folder, "chaos.log"), `${Date.now()} ${line}\n`);
    progress?.(`${seconds(performance.now() - startedAt).padStart(8)}  ${line}`);
  }
  function note(problem: string): void {
    // Once the check is over, whatever is still under way fails for that reason alone.
    if (signal.aborted) return;
    log(problem);
    mishaps.push(problem);
  }
  function halt(error: unknown): void {
    note(String(error));
    halted.abort();
  }

  const cleanup = new Cleanup();
  const findings = await examine({ options, folder, cleanup, signal, log, note, halt }).catch(halt);
  halted.abort();
  await cleanup.close();

  const orderly = { claim: "nothing crashes or hangs, and the API gives no error but 503", problems: mishaps };
  const verdicts = [...(findings?.verdicts ?? []), orderly];
  const passed = verdicts.every(({ problems }) => problems.length === 0);
  if (passed) await rm(folder, { recursive: true, force: true });
  else log(`keeping ${folder}`);
  interrupt.throwIfAborted();
  const durationMs = performance.now() - startedAt;
  return { options, passed, faults: {}, figures: {}, ...findings, verdicts, durationMs, logFolder: folder };
}

async function examine(session: Session): Promise<Findings> {
  const { options, folder, signal, log, note } = session;
  const { scene, crowd, treasurer } = await setUp(session);
  const { orders, stack, model, shop, seen } = scene;
  const schedule = new Schedule(options);
  try {
    await schedule.play(scene, crowd, log);
    // The 429s hold the provider to some ten requests a second, so a backlog takes long. A hang is when none of it moves.
    const left = (): number => orders.all.filter(({ finished }) => !finished).length;
    for (let before = left(); before > 0; before = left()) {
      await waitFor(`one of the last ${before} runs to end`, () => left() < before, signal);
    }
  } catch (error) {
    // The journals are the best clue to a hang, so the audit is still made if the product answers.
    if (signal.aborted || !(await stack.isHealthy())) throw error;
    note(String(error));
  }

  log("auditing");
  const dossiers = await collectDossiers(orders.all, crowd, stack.postgres.url);
  const accounts = await treasurer.accounts(signal);
  const { requests, bill } = model.mock;
  const evidence: Evidence = { dossiers, requests, bill: bill(), accounts, arrivals: shop.arrivals, seen };
  await writeFile(path.join(folder, "orders.jsonl"), describeOrders(evidence));

  const events = dossiers.flatMap((dossier) => dossier.events);
  const faults = {
    ...Object.fromEntries(schedule.counts),
    "provider stream cut": model.streamsCut,
    "provider answered 429": model.rateLimits,
    "run stopped": dossiers.filter((dossier) => eventsOf(dossier.events, "run.stopping").length > 0).length,
    "refund repeated after an unknown outcome": eventsOf(events, "call.decided").length,
    "run waited for others' holds": eventsOf(events, "run.waiting").filter(({ reason }) => reason === "hold").length,
    "run paused at the cap": eventsOf(events, "run.paused").filter(({ reason }) => reason === "budget").length,
    "cap raised": accounts.raises,
  };
  const missing = Object.entries(faults).flatMap(([name, count]) => (count === 0 ? name : []));
  return {
    verdicts: [...audit(evidence), { claim: "every kind of fault happened", problems: missing }],
    faults,
    figures: figuresOf(evidence, crowd.apis, scene.leaseMs),
  };
}

async function setUp({
  options,
  folder,
  cleanup,
  signal,
  note,
  halt,
}: Session): Promise<{ scene: Scene; crowd: Crowd; treasurer: Treasurer }> {
  const orders = new Orders(options.seed);
  const model = new Model(cleanup.adopt(await startMockAnthropic({ dearest: true })), orders);
  const shop = new Shop(cleanup.adopt(await startMockConnector()), orders);
  const stack = await Stack.start({ ...options, folder, cleanup, signal, onCrash: halt });
  const stepMicroUsd = stepMicroUsdFor(options.runs);
  await stack.apply(configFor(model.mock, shop.mock, stepMicroUsd));

  const [tokens] = await Promise.all([
    stack.tokens(emails),
    stack.startWeb(),
    ...Array.from({ length: limits.workers }, () => stack.startWorker()),
  ]);
  const apis = tokens.map((token) => new Api(stack.url, token, signal));
  const seen = { takeoverMs: [], lateCommits: [], overtakenCalls: [], shutdowns: [] };
  return {
    scene: { stack, orders, model, shop, seen, signal, leaseMs: options.leaseSeconds * 1000 },
    crowd: new Crowd(apis, orders, shop, note),
    treasurer: cleanup.adopt(new Treasurer(stack.postgres.url, model.mock, stepMicroUsd, halt)),
  };
}

/** Line n is order n: its twist, its runs, its journal, its charges and what reached the shop. */
function describeOrders({ dossiers, arrivals }: Evidence): string {
  const lines = dossiers.map(({ order, runs, events, charges }) => {
    const arrived = arrivals.flatMap(({ order: of, ...arrival }) => (of === order ? arrival : []));
    return `${JSON.stringify({ ...order, runs, events, charges, arrived })}\n`;
  });
  return lines.join("");
}
