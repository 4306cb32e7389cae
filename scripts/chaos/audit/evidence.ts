import { createHash } from "node:crypto";
import type pg from "pg";
import { z } from "zod";
import {
  ActionOutcome,
  CallStatus,
  type EventOf,
  type JournalEvent,
  parseEvent,
  RunStatus,
} from "../../../packages/harness/src/journal/index";
import { unpackJson } from "../../../packages/service/src/platform/packing";
import { limits } from "../limits";
import { openPool } from "../money/books";
import type { Api } from "../scenario/api";
import type { Crowd } from "../scenario/crowd";
import type { Order } from "../scenario/orders";

const RunReport = z.object({
  id: z.string(),
  status: RunStatus,
  reason: z.string().nullable(),
  message: z.string().nullable(),
  answer: z.string().nullable(),
  requestCount: z.int(),
  costMicroUsd: z.int(),
  calls: z.array(z.object({ id: z.string(), status: CallStatus })),
  actions: z.array(z.object({ id: z.string(), outcome: ActionOutcome })),
});
export type RunReport = z.infer<typeof RunReport>;

export interface ChargeRow {
  runId: string;
  request: number;
  microUsd: number;
  tokens: number;
  estimated: boolean;
  /** Of its request, as the API returns it. */
  bodySha256?: string;
}

/** All that the product has kept of one order's thread. */
export interface Dossier {
  order: Order;
  /** As the database holds them, each with the number of its row. */
  rows: { seq: number; event: JournalEvent }[];
  events: JournalEvent[];
  /** The journal's own count of its events. */
  headSeq: number;
  inboxItems: number;
  /** Every run in the database, as the API reports it. */
  runs: RunReport[];
  /** The SHA-256 of each request body, as the API returns it. */
  requestHashes: string[];
  /** Why it returned no body for the others. */
  unreadable: string[];
  charges: ChargeRow[];
}

export const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

export function eventsOf<Type extends JournalEvent["type"]>(events: JournalEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export async function collectDossiers(orders: Order[], crowd: Crowd, databaseUrl: string): Promise<Dossier[]> {
  const pool = openPool(databaseUrl);
  const waiting = orders.filter(({ threadId }) => threadId !== null).values();
  const dossiers: Dossier[] = [];
  async function work(): Promise<void> {
    for (const order of waiting) dossiers.push(await dossierOf(order, crowd.apiOf(order), pool));
  }
  await Promise.all(Array.from({ length: limits.auditConcurrency }, work)).finally(() => pool.end());
  return dossiers.sort((a, b) => a.order.number - b.order.number);
}

async function dossierOf(order: Order, api: Api, pool: pg.Pool): Promise<Dossier> {
  const select = async <Row extends object>(sql: string): Promise<Row[]> =>
    (await pool.query<Row>(sql, [order.threadId])).rows;
  const stored = await select<{ seq: number; payload: Buffer }>(
    "SELECT seq, payload FROM events WHERE thread_id = $1 ORDER BY seq",
  );
  const rows = stored.map(({ seq, payload }) => ({ seq, event: parseEvent(unpackJson(payload)) }));
  const [head] = await select<{ seq: number }>("SELECT seq FROM journals WHERE thread_id = $1");
  const inbox = await select("SELECT seq FROM inbox_items WHERE thread_id = $1");

  const runs: RunReport[] = [];
  const hashes = new Map<string, string>();
  const unreadable: string[] = [];
  for (const { id } of await select<{ id: string }>("SELECT id FROM runs WHERE thread_id = $1 ORDER BY ordinal")) {
    const run = RunReport.parse(await api.json("GET", `/runs/${id}`));
    runs.push(run);
    for (let n = 1; n <= run.requestCount; n += 1) {
      await api.bytes("GET", `/runs/${id}/requests/${n}/body`).then(
        (body) => hashes.set(`${id}/${n}`, sha256(body)),
        (error: unknown) => unreadable.push(String(error)),
      );
    }
  }
  const charges = await select<ChargeRow>(
    `SELECT run_id AS "runId", request, micro_usd::int AS "microUsd", estimated,
            (input + cache_read + cache_write + output)::int AS tokens
     FROM charges WHERE thread_id = $1`,
  );
  return {
    ...{ order, rows, events: rows.map(({ event }) => event), headSeq: head?.seq ?? 0, inboxItems: inbox.length },
    ...{ runs, requestHashes: [...hashes.values()], unreadable },
    charges: charges.map((charge) => ({ ...charge, bodySha256: hashes.get(`${charge.runId}/${charge.request}`) })),
  };
}
