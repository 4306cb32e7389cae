import { z } from "zod";
import { limits } from "../limits";
import { Prisma } from "../platform/generated/client";
import { operation } from "../platform/operation";
import { pageLimit } from "../platform/paging";
import type { Db } from "../platform/service";
import { Interval, intervalFor, periodsOf, Range } from "./range";
import { daySums } from "./rollups";
import { columnOf, emailSql, Measure, matchSql, noGroup, type Selection, select, UsageFilter } from "./selection";

const { sql, raw } = Prisma;

export const TableInput = UsageFilter.extend({
  by: z.enum(["person", "group", "agent", "model"], '"by" must be person, group, agent or model.').default("model"),
  unit: Measure.describe("What is ranked and charted. `usd` is in micro-dollars."),
});

const Sums = z.object({
  requests: z.int(),
  microUsd: z.int(),
  tokens: z.int().describe("Whole prompts, cached or not, and replies."),
  cachedTokens: z.int().describe("Those read from the cache."),
  outputTokens: z.int(),
  savedMicroUsd: z.int().describe("What caching took off. Negative if writing to the cache cost more than it saved."),
  estimatedRequests: z.int(),
  estimatedMicroUsd: z.int(),
  unpricedRequests: z.int().describe("Those to a model with no price, which count as costing nothing."),
});

const Report = z.object({
  ...Range.shape,
  ...{ by: TableInput.shape.by.unwrap(), unit: Measure.unwrap(), interval: Interval },
  totals: Sums,
  count: z.int().describe("How many items there are in all."),
  items: z
    .array(Sums.extend({ name: z.string() }))
    .describe("Highest first. A person counts in each of their groups, so groups can add up to more than the total."),
  series: z.array(z.string()).describe("The names of the first few items."),
  periods: z.array(
    z.object({
      ...{ from: z.iso.date(), to: z.iso.date(), total: z.int() },
      amounts: z.array(z.int()).describe("One for each of `series`."),
    }),
  ),
});
type Report = z.infer<typeof Report>;

export const getUsage = operation({
  access: "member",
  input: TableInput.extend({
    interval: Interval.optional().describe("Default: by the length of the range."),
    limit: pageLimit(limits.usageItemsMax, limits.pageItemsDefault),
  }),
  output: Report,
  async run(caller, { by, unit, interval, limit, ...filter }) {
    return readReport(caller.service.db, await select(caller, filter), { by, unit, interval, limit });
  },
});

interface Shape extends Pick<Report, "by" | "unit"> {
  interval?: Interval;
  /** Null for all. */
  limit: number | null;
}

interface Row extends Pick<Report, "totals" | "count" | "items"> {
  /** By a period's first day: its total, and then the amount of each series. */
  points: Record<string, [number, ...(number | null)[]]>;
}

export async function readReport(db: Db, selection: Selection, shape: Shape): Promise<Report> {
  const { by, unit, interval = intervalFor(selection.range) } = shape;
  const [{ totals, count, items, points }] = await db.$queryRaw<[Row]>(reportSql(selection, { ...shape, interval }));
  const series = items.slice(0, limits.usageSeriesMax).map(({ name }) => name);
  const periods = periodsOf(selection.range, interval).map((period) => {
    const [total = 0, ...amounts] = points[period.from] ?? [];
    return { ...period, total, amounts: series.map((_, index) => amounts[index] ?? 0) };
  });
  return { ...selection.range, by, unit, interval, totals, count, items, series, periods };
}

interface Split {
  column: Prisma.Sql;
  /** The items that one value of the column, `part`, counts in. */
  keys: Prisma.Sql;
  name: Prisma.Sql;
  countsIn(key: Prisma.Sql): Prisma.Sql;
}

function splitBy(column: Prisma.Sql, name = raw("key")): Split {
  return { column, keys: raw("part"), name, countsIn: (key) => sql`${column} = ${key}` };
}

const splits: Record<Report["by"], Split> = {
  person: splitBy(raw("person_id"), emailSql("key")),
  group: {
    ...splitBy(raw("groups")),
    keys: sql`unnest(CASE part WHEN '{}' THEN ARRAY[${noGroup}] ELSE part END)`,
    countsIn: (key) => sql`CASE ${key} WHEN ${noGroup} THEN groups = '{}' ELSE ${key} = ANY (groups) END`,
  },
  agent: splitBy(raw("agent")),
  model: splitBy(raw("model")),
};

const columns = Object.keys(daySums);
const camelCased = (column: string): string => column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const summed = raw(columns.map((column) => `coalesce(sum(${column}), 0)::bigint AS ${column}`).join(", "));
const fields = raw(columns.map((column) => `'${camelCased(column)}', ${column}`).join(", "));

/**
 * One statement, so that the totals, the table and the chart agree. It reads the days twice, since grouping by period
 * and person at once makes too many sums to keep in memory.
 */
function reportSql(selection: Selection, { by, unit, interval, limit }: Required<Shape>): Prisma.Sql {
  const { from, to } = selection.range;
  const { column, keys, name, countsIn } = splits[by];
  const amount = columnOf[unit];
  const days = sql`usage_days WHERE day BETWEEN ${from}::date AND ${to}::date AND ${matchSql(selection)}`;
  const period =
    interval === "day" ? raw("day") : sql`greatest(date_trunc(${interval}, day::timestamp)::date, ${from}::date)`;
  const series = Array.from({ length: limits.usageSeriesMax }, (_, index) => {
    const key = sql`(SELECT key FROM ranked WHERE rank = ${index + 1})`;
    return sql`sum(${amount}) FILTER (WHERE ${countsIn(key)})`;
  });
  return sql`
    WITH parts AS (
      SELECT ${column} AS part, ${summed} FROM ${days} GROUP BY 1
    ), ranked AS (
      SELECT *, row_number() OVER (ORDER BY ${amount} DESC, tokens DESC, name) AS rank
      FROM (SELECT key, ${name} AS name, ${summed} FROM (SELECT ${keys} AS key, * FROM parts) AS keyed GROUP BY key) AS item
    ), points AS (
      SELECT ${period} AS period, ARRAY[sum(${amount}), ${Prisma.join(series)}] AS amounts FROM ${days} GROUP BY 1
    )
    SELECT (SELECT json_build_object(${fields}) FROM (SELECT ${summed} FROM parts) AS total) AS totals,
           (SELECT count(*)::int FROM ranked) AS count,
           (SELECT coalesce(json_agg(json_build_object('name', name, ${fields}) ORDER BY rank), '[]')
            FROM (SELECT * FROM ranked ORDER BY rank LIMIT ${limit}) AS item) AS items,
           (SELECT coalesce(json_object_agg(period, amounts), '{}') FROM points) AS points`;
}
