import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { isOutage } from "../../../packages/service/src";
import type { MockAnthropic } from "../../../packages/testkit/src";
import { limits } from "../limits";
import { waitFor } from "../wait";
import { type Books, flawsIn, openPool, readBooks } from "./books";

/** What the treasurer saw, and how it all stood at the end. */
export interface Accounts {
  books: Books;
  capMicroUsd: number;
  raises: number;
  /** Found while the runs were under way. */
  flaws: string[];
}

/** About what the runs of one fault cost, so that the cap binds in most of them and leaves room for a crowd in between. */
export function stepMicroUsdFor(runs: number): number {
  return Math.ceil(runs / Math.ceil(runs / limits.runsPerCycle) / limits.raisesPerCycle) * limits.runMicroUsd;
}

/** Plays an admin who keeps reading the books, and raises the one budget only when it is spent and a run has paused. */
export class Treasurer {
  private readonly pool: pg.Pool;
  private readonly flaws: string[] = [];
  private readonly closing = new AbortController();
  private readonly watching: Promise<void>;
  private raises = 0;

  constructor(
    databaseUrl: string,
    private readonly mock: MockAnthropic,
    private readonly stepMicroUsd: number,
    onError: (error: unknown) => void,
  ) {
    this.pool = openPool(databaseUrl);
    this.watching = this.watch().catch(onError);
  }

  /** Gives the product time to tally its last charges. A hold that stays is for the audit to report. */
  async accounts(signal: AbortSignal): Promise<Accounts> {
    const isTallied = async (): Promise<boolean> => (await readBooks(this.pool)).holds === 0;
    await waitFor("the last holds to go", isTallied, signal).catch(() => signal.throwIfAborted());
    return { books: await readBooks(this.pool), capMicroUsd: this.capMicroUsd, raises: this.raises, flaws: this.flaws };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.watching;
    await this.pool.end();
  }

  private get capMicroUsd(): number {
    return (this.raises + 1) * this.stepMicroUsd;
  }

  private async watch(): Promise<void> {
    let storedMicroUsd = this.capMicroUsd;
    while (!this.closing.signal.aborted) {
      try {
        // A raise counts from before it is sent, because Postgres may save it and never say so.
        if (storedMicroUsd === this.capMicroUsd && (await this.inspect()) === "spent") this.raises += 1;
        if (storedMicroUsd < this.capMicroUsd) storedMicroUsd = await this.store(this.capMicroUsd);
      } catch (error) {
        if (!isOutage(error)) throw error;
      }
      await sleep(limits.booksPollMs);
    }
  }

  private async inspect(): Promise<"spent" | "open"> {
    const bill = this.mock.bill();
    const books = await readBooks(this.pool);
    for (const flaw of flawsIn(books, bill, this.capMicroUsd)) if (!this.flaws.includes(flaw)) this.flaws.push(flaw);
    // A run that stays paused with more than this left was not woken, and no raise may hide that.
    const isSpent = this.capMicroUsd - books.charged.microUsd < limits.requestMicroUsdMax;
    return isSpent && books.runsPaused > 0 ? "spent" : "open";
  }

  /** Straight into the table, because the web process may be dead and `roundtrip apply` takes seconds to start. */
  private async store(microUsd: number): Promise<number> {
    await this.pool.query("UPDATE budgets SET version = version + 1, definition = definition || $1", [
      { usd: microUsd / 1e6 },
    ]);
    return microUsd;
  }
}
