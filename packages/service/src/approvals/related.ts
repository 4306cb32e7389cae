import { isDeepStrictEqual } from "node:util";
import type { ActionOutcome, CallStatus } from "@roundtrip/harness";
import { requiredBy } from "@roundtrip/tools/browser";
import { findHttpConnector } from "../connectors/lookup";
import { limits } from "../limits";
import type { Caller } from "../platform/operation";
import type { Db } from "../platform/service";
import { idsOf, type Leaf, leavesOf, spellingOf } from "./ids";
import { type ApprovalOfRun, type Ask, factsOf } from "./lookup";

export interface RelatedCall {
  at: string;
  /** Null where the viewer is not told. */
  requester: string | null;
  status: CallStatus;
  action: ActionOutcome | null;
  /** The ids that both calls have, and for an approver its figures, such as the amount. */
  values: Leaf[];
  /** The call whose unknown outcome is the reason for this ask. */
  isDoubted: boolean;
  isIdentical: boolean;
}

interface Row extends Pick<RelatedCall, "status" | "action" | "isDoubted"> {
  at: Date;
  facts: string;
  personId: string;
  email: string;
  /** 2 if it took effect or may have, 1 if it has yet to run, and otherwise 0. */
  weight: number;
}

/**
 * Other calls of the tool that share an id with this one, in anyone's thread: first those that took effect, and among
 * equals the closest. Someone who approves their own call chooses its ids, so of another person's call they learn only
 * that it was made, and how it ended.
 */
export async function relatedCalls(
  { service: { db }, person }: Caller,
  approval: ApprovalOfRun,
  ask: Ask,
): Promise<{ ids: Leaf[]; calls: RelatedCall[]; total: number }> {
  // A path means nothing outside its own workspace.
  const ids = ask.facts.files ? [] : idsOf(ask.facts.input, await namesInAddress(db, ask.tool));
  const isShared = ({ name, value }: Leaf): boolean =>
    ids.some((id) => id.name === name && spellingOf(id.value) === spellingOf(value));

  // Having decided once gives no view of what is done afterwards.
  const rows = await candidates(db, ask, ids, approval.decidedAt ?? approval.expiresAt);
  const found = rows.flatMap(({ at, facts, personId, email, weight, ...outcome }) => {
    const { input = {}, abridged } = factsOf({ facts }) ?? {};
    const leaves = leavesOf(input);
    const shared = leaves.filter(isShared);
    if (shared.length === 0 && !outcome.isDoubted) return [];
    const isTold = approval.approvers.length > 0 || personId === person.id;
    const figures = isTold ? leaves.filter((leaf) => typeof leaf.value === "number" && !isShared(leaf)) : [];
    const call: RelatedCall = {
      ...outcome,
      at: at.toISOString(),
      requester: isTold ? email : null,
      values: [...shared, ...figures].slice(0, limits.relatedIdsMax),
      isIdentical: isTold && !abridged && isDeepStrictEqual(input, ask.facts.input),
    };
    return { call, weight, closeness: shared.length };
  });
  found.sort(
    (a, b) => Number(b.call.isDoubted) - Number(a.call.isDoubted) || b.weight - a.weight || b.closeness - a.closeness,
  );
  return { ids, calls: found.slice(0, limits.relatedCallsShownMax).map(({ call }) => call), total: found.length };
}

async function namesInAddress(db: Db, tool: string): Promise<string[]> {
  const [connectorName = "", ...rest] = tool.split(".");
  const endpoint = (await findHttpConnector(db, connectorName))?.tools.find(({ name }) => name === rest.join("."));
  return endpoint ? requiredBy(endpoint.path) : [];
}

/** The database finds the ids' values in the text; under which names they stand is checked afterwards. */
function candidates(db: Db, ask: Ask, ids: Leaf[], until: Date): Promise<Row[]> {
  const values = ids.map(({ value }) =>
    JSON.stringify(spellingOf(value))
      .slice(1, -1)
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
  );
  const pattern = ids.length > 0 ? `[":,[]\\s*(${values.join("|")})\\s*[]",}]` : null;
  const since = new Date(ask.at - limits.relatedCallsMs);
  return db.$queryRaw<Row[]>`
    SELECT * FROM (
      SELECT c.judged_at AS at, c.facts, c.status::text, c.action::text, u.id AS "personId", u.email,
             CASE WHEN coalesce(c.action <> 'not_started', c.status IN ('running', 'ok', 'unknown')) THEN 2
                  WHEN c.status IN ('pending', 'asking') THEN 1 ELSE 0 END AS weight,
             r.thread_id = (SELECT thread_id FROM runs WHERE id = ${ask.runId}::uuid)
               AND c.id IS NOT DISTINCT FROM ${ask.unknownCallId ?? null}::text AS "isDoubted"
      FROM calls c JOIN runs r ON r.id = c.run_id JOIN users u ON u.id = r.person_id
      WHERE c.tool = ${ask.tool} AND c.judged_at > ${since} AND c.judged_at <= ${until}
        AND (c.run_id, c.id) <> (${ask.runId}::uuid, ${ask.callId})
    ) others
    WHERE "isDoubted" OR facts ~* ${pattern}::text
    ORDER BY "isDoubted" DESC, weight DESC, at DESC LIMIT ${limits.relatedCallsReadMax}`;
}
