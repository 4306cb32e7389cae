import { atMost, type JournalEvent, noUsage, type Usage } from "@roundtrip/harness";
import { demoProviderName } from "../providers/demo";
import { accountsSql, groupsSql } from "./accounts";

/** The ledger's parts of a commit, so that a request is never on record without its hold, nor an outcome without its charge. */
export const ledgerParts = {
  sent_requests: {
    columns:
      "run_id uuid, request int, at timestamptz, micro_usd bigint, tokens bigint, model text, price jsonb, max_tokens int",
    // Where a budget applies, the hold was granted beforehand, and keeps the time and the accounts that were checked.
    sql: `sent_holds AS (
      INSERT INTO holds (
        run_id, request, stage, thread_id, epoch, at, person_id, accounts, micro_usd, tokens, agent, model, price, max_tokens)
      SELECT r.run_id, r.request, 'sent', r.thread_id, r.epoch, r.at, users.id,
             ${accountsSql("users.id", "users.groups")}, r.micro_usd, r.tokens, agents.name, r.model, r.price, r.max_tokens
      FROM sent_requests r JOIN runs ON runs.id = r.run_id JOIN users ON users.id = runs.person_id
        JOIN threads ON threads.id = runs.thread_id JOIN agents ON agents.id = threads.agent_id
      ON CONFLICT (run_id, request) DO UPDATE SET
        stage = 'sent', micro_usd = excluded.micro_usd, tokens = excluded.tokens,
        agent = excluded.agent, model = excluded.model, price = excluded.price, max_tokens = excluded.max_tokens)`,
  },
  outcomes: {
    columns: `run_id uuid, request int, input bigint, cache_read bigint, cache_write bigint, output bigint,
      micro_usd bigint, saved_micro_usd bigint, estimated boolean`,
    sql: chargeSql("outcomes"),
  },
};

/** Parts of a WITH clause that turn holds into charges. `outcomes` names a query with the columns read here. */
export function chargeSql(outcomes: string): string {
  return `
charged_holds AS (
  UPDATE holds SET stage = 'charged', micro_usd = o.micro_usd, tokens = o.input + o.cache_read + o.cache_write + o.output
  FROM ${outcomes} o WHERE (holds.run_id, holds.request) = (o.run_id, o.request) AND stage = 'sent'
  RETURNING holds.*, o.input, o.cache_read, o.cache_write, o.output, o.saved_micro_usd, o.estimated
), new_charges AS (
  INSERT INTO charges (
    run_id, request, thread_id, at, person_id, groups, agent, model, price,
    input, cache_read, cache_write, output, micro_usd, saved_micro_usd, estimated)
  SELECT run_id, request, thread_id, at, person_id, ${groupsSql("accounts")}, agent, model, price,
         input, cache_read, cache_write, output, micro_usd, saved_micro_usd, estimated
  FROM charged_holds
)`;
}

/** The demo's costs are notional: its requests get no hold, and so no charge. */
export function ledgerRows(events: readonly JournalEvent[], now: number): Record<keyof typeof ledgerParts, object[]> {
  const requests = events
    .filter((event) => event.type === "request.started")
    .filter(({ provider }) => provider !== demoProviderName)
    .map((event) => ({
      ...{ run_id: event.runId, request: event.request, at: new Date(now) },
      ...{ micro_usd: event.holdMicroUsd ?? 0, tokens: atMost(event, "tokens"), max_tokens: event.maxTokens },
      ...{ model: `${event.provider}/${event.model}`, price: event.price },
    }));
  const outcomes = events
    .filter((event) => event.type === "request.replied" || event.type === "request.failed")
    .map((event) => ({
      ...{ run_id: event.runId, request: event.request, ...columnsOf(event.charged ?? event.usage ?? noUsage) },
      ...{
        micro_usd: event.costMicroUsd ?? 0,
        saved_micro_usd: event.savedMicroUsd ?? 0,
        estimated: !!event.estimated,
      },
    }));
  return { sent_requests: requests, outcomes };
}

function columnsOf({ input, cacheRead, cacheWrite, output }: Usage): Record<string, number> {
  return { input, cache_read: cacheRead, cache_write: cacheWrite, output };
}
