import pg from "pg";
import type { Bill } from "../../../packages/testkit/src";
import { limits } from "../limits";

/** The ledger's tables at one moment, added up here and not by the product. */
export interface Books {
  charged: Bill;
  /** For requests that have no charge yet. */
  held: Bill;
  /** Rows in `holds`, those that only wait to be tallied included. */
  holds: number;
  /** Each account and length of bucket in which counters and untallied holds do not come to the charges. */
  miscounts: string[];
  runsPaused: number;
}

const tokensSql = "input + cache_read + cache_write + output";
const billSql = (tokens: string): string =>
  `json_build_object('microUsd', coalesce(sum(micro_usd), 0), 'tokens', coalesce(sum(${tokens}), 0))`;

const booksSql = `
  WITH owed AS (
    SELECT account, micro_usd, ${tokensSql} AS tokens
    FROM charges, unnest(ARRAY['everyone', 'person:' || person_id] || ARRAY(SELECT 'group:' || unnest(groups))) AS account
    UNION ALL
    SELECT account, -micro_usd, -tokens FROM holds, unnest(accounts) AS account WHERE stage = 'charged'
  ), differences AS (
    SELECT account, minutes, micro_usd, tokens FROM owed, unnest(ARRAY[1, 60, 1440]) AS minutes
    UNION ALL
    SELECT account, minutes, -micro_usd, -tokens FROM counters
  )
  SELECT (SELECT ${billSql(tokensSql)} FROM charges) AS charged,
         (SELECT ${billSql("tokens")} FROM holds WHERE stage <> 'charged') AS held,
         (SELECT count(*)::int FROM holds) AS holds,
         ARRAY(SELECT format('the %s-minute counters of %s lack %s micro-dollars and %s tokens',
                             minutes, account, sum(micro_usd), sum(tokens))
               FROM differences GROUP BY account, minutes HAVING sum(micro_usd) <> 0 OR sum(tokens) <> 0) AS miscounts,
         (SELECT count(*)::int FROM runs WHERE status = 'paused' AND reason = 'budget') AS "runsPaused"`;

/** In one statement, so that a hold which becomes a charge meanwhile is seen exactly once. */
export async function readBooks(pool: pg.Pool): Promise<Books> {
  const [books] = (await pool.query<Books>(booksSql)).rows;
  if (!books) throw new Error("The books came back empty.");
  return books;
}

/** What must hold at any moment. `bill` was read before the books, since it only grows. */
export function* flawsIn({ charged, held, miscounts }: Books, bill: Bill, capMicroUsd: number): Generator<string> {
  const covered = charged.microUsd + held.microUsd;
  if (covered > capMicroUsd) yield `charges and holds come to ${covered} micro-dollars, over the cap of ${capMicroUsd}`;
  if (bill.microUsd > covered) yield `the bill is ${bill.microUsd} micro-dollars, but charges and holds are ${covered}`;
  const tokens = charged.tokens + held.tokens;
  if (bill.tokens > tokens) yield `the bill is ${bill.tokens} tokens, but charges and holds are ${tokens}`;
  yield* miscounts;
}

/** Its connections may break at any time. The query that is hit fails, and the next one connects again. */
export function openPool(connectionString: string): pg.Pool {
  return new pg.Pool({ connectionString, max: limits.auditConcurrency }).on("error", () => {});
}
