import type { RunStatus } from "@roundtrip/harness";
import type { Step } from "@roundtrip/testkit";
import { expect } from "vitest";
import { allBudgets } from "../budgets/lookup";
import { currentOrganisation } from "../organisation/lookup";
import type { Charge } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { openWorld, type World } from "../runs/fixture";
import { getRun } from "../runs/operations";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import { metersOf } from "./accounts";
import { setBudget } from "./fixture";
import { readStandings, type Standing } from "./standings";

interface Ledger extends World {
  /** The budget is named "cap" unless it has a name. */
  setBudget(entry: object): Promise<void>;
  /** Replaces the mock provider's models with these, in YAML. */
  setModels(models: string): Promise<unknown>;
  /** Starts a run in a thread of its own. */
  start(caller?: Caller, agent?: string): Promise<string>;
  reaches(runId: string, status: RunStatus): ReturnType<World["run"]>;
  /** The first of a person's budgets. */
  standing(caller?: Caller): Promise<Standing | undefined>;
  charges(): Promise<Charge[]>;
  /** Answers every request with `step`, but none before the gate is opened. */
  holdReplies(step: () => Step): { open(): void };
}

/** For tests: a world whose runs spend from `budget`. */
export async function openLedger(budget?: object): Promise<Ledger> {
  const world = await openWorld();
  const { service, mock, owner, other } = world;
  const run = (runId: string): ReturnType<World["run"]> => getRun.call(other, { runId });
  const ledger: Ledger = {
    ...world,
    run,
    setBudget: (entry) => setBudget(service, { name: "cap", ...entry }),
    setModels: (models) => world.apply(`providers: [{ name: mock, baseUrl: "${mock.url}", models: [${models}] }]`),
    async start(caller = owner, agent = "helper") {
      const { id: threadId } = await createThread.call(caller, { agent });
      return (await sendMessage.call(caller, { threadId, text: "Hello" })).runId;
    },
    async reaches(runId, status) {
      await expect.poll(async () => (await run(runId)).status, { timeout: 60_000 }).toBe(status);
      return run(runId);
    },
    async standing({ person } = owner) {
      const when = { now: service.now(), ...(await currentOrganisation(service.db)) };
      return (await readStandings(service.pool, metersOf(await allBudgets(service.db), person), when))[0];
    },
    charges: () => service.db.charge.findMany({ orderBy: [{ runId: "asc" }, { request: "asc" }] }),
    holdReplies(step) {
      let open = (): void => {};
      const opened = new Promise<void>((resolve) => {
        open = resolve;
      });
      mock.respond(() => opened.then(step));
      return { open };
    },
  };
  if (budget) await ledger.setBudget(budget);
  return ledger;
}
