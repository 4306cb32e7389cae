import { type Price, ratesFor } from "@roundtrip/harness";
import { audit } from "../audit/record";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { csv, type Export, textOf } from "../platform/export";
import { Prisma } from "../platform/generated/client";
import { guarded, type Stream } from "../platform/guarded";
import { type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { readsEveryThread } from "../threads/standing";
import { momentsOf } from "./range";
import { readReport, TableInput } from "./report";
import { daySql } from "./rollups";
import { emailSql, matchSql, type Selection, select, UsageFilter } from "./selection";

/** Exact: a number is written with the fewest digits that tell it from any other, and never rounded. */
const dollars = (microUsd: number): number => microUsd / 1e6;

type Columns<Row> = Record<string, (row: Row) => unknown>;

interface Sheet<Row> {
  title: string;
  columns: Columns<Row>;
  batches: Stream<Row[]>;
}

async function exportOf<Row>(caller: Caller, selection: Selection, sheet: Sheet<Row>): Promise<Export> {
  const { range, ownId, ...filter } = selection;
  const after = { ...range, ...filter, ...(ownId && { person: caller.person.email }) };
  await audit(caller.service.db, caller.person, { action: "usage.exported", subject: sheet.title, after });

  function check({ person }: Caller): void {
    if (!ownId && !readsEveryThread(person))
      throw new ServiceError("forbidden", "You can no longer see others' usage.");
  }
  const { mediaType, head, write } = csv(Object.keys(sheet.columns));
  const cellsOf = (row: Row): unknown[] => Object.values(sheet.columns).map((cell) => cell(row));
  const text = textOf({ mediaType, head, write: (rows) => write(rows.map(cellsOf)) }, sheet.batches);
  const name = `roundtrip-${sheet.title.replaceAll(" ", "-")}-${range.from}-to-${range.to}.csv`;
  return { name, mediaType, text: guarded(caller, check, text) };
}

export const exportUsageTable = operation({
  access: "member",
  input: TableInput,
  async run(caller, { by, unit, ...filter }): Promise<Export> {
    const selection = await select(caller, filter);
    const { items } = await readReport(caller.service.db, selection, { by, unit, limit: null });
    return exportOf(caller, selection, {
      title: `usage by ${by}`,
      columns: {
        [by]: (item) => item.name,
        usd: (item) => dollars(item.microUsd),
        requests: (item) => item.requests,
        tokens: (item) => item.tokens,
        cache_read_tokens: (item) => item.cachedTokens,
        output_tokens: (item) => item.outputTokens,
        saved_usd: (item) => dollars(item.savedMicroUsd),
        estimated_usd: (item) => dollars(item.estimatedMicroUsd),
        estimated_requests: (item) => item.estimatedRequests,
        unpriced_requests: (item) => item.unpricedRequests,
      } satisfies Columns<(typeof items)[number]>,
      async *batches() {
        if (items.length > 0) yield items;
      },
    });
  },
});

type Charge = Record<"day" | "person" | "agent" | "model" | "threadId" | "runId", string> &
  Record<"request" | "input" | "cacheRead" | "cacheWrite" | "output" | "microUsd" | "savedMicroUsd", number> & {
    at: Date;
    groups: string[];
    price: Price | null;
    estimated: boolean;
  };

/** The rate that applied, which for a long prompt is its tier's. */
function rate(kind: "input" | "cacheRead" | "cacheWrite" | "output"): (charge: Charge) => number | null {
  return ({ price, input, cacheRead, cacheWrite }) => price && ratesFor(price, input + cacheRead + cacheWrite)[kind];
}

const chargeColumns: Columns<Charge> = {
  at: (charge) => charge.at.toISOString(),
  day: (charge) => charge.day,
  person: (charge) => charge.person,
  groups: (charge) => charge.groups.join(", "),
  agent: (charge) => charge.agent,
  model: (charge) => charge.model,
  usd: (charge) => dollars(charge.microUsd),
  estimated: (charge) => charge.estimated,
  saved_usd: (charge) => dollars(charge.savedMicroUsd),
  input_tokens: (charge) => charge.input,
  cache_read_tokens: (charge) => charge.cacheRead,
  cache_write_tokens: (charge) => charge.cacheWrite,
  output_tokens: (charge) => charge.output,
  input_price: rate("input"),
  cache_read_price: rate("cacheRead"),
  cache_write_price: rate("cacheWrite"),
  output_price: rate("output"),
  thread_id: (charge) => charge.threadId,
  run_id: (charge) => charge.runId,
  request: (charge) => charge.request,
};

export const exportCharges = operation({
  access: "member",
  input: UsageFilter,
  async run(caller, filter): Promise<Export> {
    const selection = await select(caller, filter);
    async function* batches(signal: AbortSignal): AsyncGenerator<Charge[]> {
      let last: Charge | undefined;
      while (!signal.aborted) {
        const charges = await readCharges(caller.service.db, selection, last);
        if (charges.length > 0) yield charges;
        if (charges.length < limits.chargesPerRead) return;
        last = charges.at(-1);
      }
    }
    return exportOf(caller, selection, { title: "charges", columns: chargeColumns, batches });
  },
});

function readCharges(db: Db, selection: Selection, last: Charge | undefined): Promise<Charge[]> {
  const { sql, raw, empty } = Prisma;
  const { startsAt, endsAt } = momentsOf(selection.range);
  const moment = (ms: number): Prisma.Sql => sql`${new Date(ms).toISOString()}::text::timestamptz`;
  const from = moment(last?.at.getTime() ?? startsAt);
  return db.$queryRaw<Charge[]>`
    SELECT at, to_char(${raw(daySql)}, 'YYYY-MM-DD') AS day, ${emailSql("person_id")} AS person, groups, agent, model,
           thread_id AS "threadId", run_id AS "runId", request, price, estimated,
           input::float8, cache_read::float8 AS "cacheRead", cache_write::float8 AS "cacheWrite", output::float8,
           micro_usd::float8 AS "microUsd", saved_micro_usd::float8 AS "savedMicroUsd"
    FROM charges
    WHERE at >= ${from} AND at < ${moment(endsAt)} AND ${matchSql(selection)}
      ${last ? sql`AND (at > ${from} OR (run_id, request) > (${last.runId}::uuid, ${last.request}))` : empty}
    ORDER BY at, run_id, request LIMIT ${limits.chargesPerRead}`;
}
