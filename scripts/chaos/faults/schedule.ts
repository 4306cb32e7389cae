import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "../../../apps/cli/src/processes/wait";
import { Dice } from "../dice";
import { limits } from "../limits";
import type { Crowd } from "../scenario/crowd";
import type { Order } from "../scenario/orders";
import type { Backend } from "../stack/stack";
import { waitFor } from "../wait";
import { freezeBeforeCommitIsAnswered, freezeBeforeCommitLands } from "./commits";
import type { Fault, Round, Scene } from "./fault";
import { crashPostgres, emptyRedis, killWeb, restartPostgres, restartRedis } from "./services";
import { freezeAtShop, killAtShop, killMidReply, rollingRestart } from "./workers";

interface Kind<Action> {
  name: string;
  action: Action;
  only?: Backend;
}

const faults: Kind<Fault>[] = [
  { name: "worker killed in mid-reply", action: killMidReply },
  { name: "worker killed, refund at the shop", action: killAtShop("refund") },
  { name: "worker killed, idempotent action at the shop", action: killAtShop("ship") },
  { name: "worker frozen, refund at the shop", action: freezeAtShop },
  { name: "worker frozen, its commit lands late", action: freezeBeforeCommitLands },
  { name: "worker frozen, its commit is answered late", action: freezeBeforeCommitIsAnswered },
  { name: "rolling restart of the workers", action: rollingRestart },
  { name: "Postgres restarted, a commit unanswered", action: restartPostgres },
  { name: "Postgres crashed, away for a whole lease", action: crashPostgres },
  { name: "Redis emptied with jobs waiting", action: emptyRedis, only: "redis" },
];

type SideFault = Kind<(scene: Scene) => Promise<void>>;
const sideFaults: SideFault[] = [
  { name: "web process killed", action: killWeb },
  { name: "Redis restarted", action: restartRedis, only: "redis" },
];

interface Plan {
  fault: Kind<Fault>;
  side?: SideFault & { afterMs: number };
  runs: number;
}

/**
 * The faults in their order, each with its share of the runs. A fault waits for one of its runs to reach the right
 * moment, and the next runs wait for the fault, so the two overlap on a machine of any speed.
 */
export class Schedule {
  /** How often each kind has happened. */
  readonly counts = new Map<string, number>();
  private readonly plans: Plan[];

  constructor({ seed, runs, backend }: { seed: number; runs: number; backend: Backend }) {
    const applies = ({ only }: Kind<unknown>): boolean => (only ?? backend) === backend;
    const [main, sides] = [faults.filter(applies), sideFaults.filter(applies)];
    for (const { name } of [...main, ...sides]) this.counts.set(name, 0);

    const dice = new Dice(seed, "faults");
    const rounds = Array.from({ length: Math.ceil(runs / limits.runsPerCycle) }).flatMap(() => {
      const pairs = dice.shuffle(main).map((fault, index) => ({ fault, side: sides[index] }));
      return dice.shuffle(pairs);
    });
    const runsBefore = (index: number): number => Math.round((runs * index) / rounds.length);
    this.plans = rounds.map(({ fault, side }, index) => ({
      fault,
      side: side && { ...side, afterMs: dice.below(limits.arrivalSpreadMs / 2) },
      runs: runsBefore(index + 1) - runsBefore(index),
    }));
  }

  async play(scene: Scene, crowd: Crowd, log: (line: string) => void): Promise<void> {
    for (const [index, plan] of this.plans.entries()) {
      log(`${index + 1}/${this.plans.length} ${[plan.fault.name, plan.side?.name ?? []].flat().join(" + ")}`);
      let happened = await this.attempt(plan, scene, crowd);
      for (let attempts = 1; !happened && attempts < limits.faultAttemptsMax; attempts += 1) {
        happened = await this.attempt({ ...plan, runs: limits.runsPerRetry }, scene, crowd);
      }
    }
  }

  private async attempt({ fault, side, runs }: Plan, scene: Scene, crowd: Crowd): Promise<boolean> {
    const { signal } = scene;
    const before = Math.ceil(runs * (2 / 3));
    const struck = new AbortController();
    const round: Round = {
      ...scene,
      open: () => crowd.admit(before),
      ambush: (gate, matches) => gate.catch(matches, finishing(crowd.admit(before), struck.signal, signal)),
      struck: () => struck.abort(),
    };

    const strike = async (): Promise<boolean> => fault.action(round).finally(round.struck);
    const follow = async (): Promise<void> => {
      await aborted(struck.signal);
      crowd.admit(runs - before, limits.arrivalSpreadMs);
      if (!side) return;
      await sleep(side.afterMs, undefined, { signal });
      await side.action(scene);
      this.count(side.name);
    };
    const [happened] = await allOver(strike(), follow());
    if (happened) this.count(fault.name);
    return happened;
  }

  private count(name: string): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }
}

function finishing(orders: Order[], struck: AbortSignal, signal: AbortSignal): Promise<void> {
  const names = orders.map(({ number }) => number).join(", ");
  return waitFor(`orders ${names}`, () => struck.aborted || orders.every(({ finished }) => finished), signal);
}

/** Like `Promise.all`, but neither is still starting a process when the other's failure sets off the clean-up. */
async function allOver<First, Second>(first: Promise<First>, second: Promise<Second>): Promise<[First, Second]> {
  await Promise.allSettled([first, second]);
  return Promise.all([first, second]);
}
