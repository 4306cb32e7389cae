import type { Blocked, Budget, Cap, Deferral, Effort, Intent, Model, RequestRef } from "@roundtrip/harness";
import { despiteOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { splitModelRef } from "../providers/models";
import { openIfUsable } from "../providers/open-model";
import { personIdOf, type Spender } from "./accounts";
import { type Claim, releaseHold, takeHold } from "./holds";
import { claimsAhead, takePlace } from "./line";
import { readPayer } from "./payer";
import { othersThan, pauseInWords, roomAt, waitInWords } from "./shortage";
import type { Standing } from "./standings";
import type { When } from "./windows";

type SharedCap = Cap<Model> & Standing;

interface Payer {
  personId: string;
  provider: string;
  lease: Claim["lease"];
  effort?: Effort;
}

/** The harness's budget port. Where no budget applies it costs one read a request, and locks nothing. */
export function ledgerBudget(service: Service, { personId, provider, lease, effort }: Payer): Budget<SharedCap> {
  const { pool } = service;
  const cheaperModels = new Map<string, Model | undefined>();
  /** What the latest `caps` found, which the calls after it go by. */
  let found: { person: Spender; when: When; caps: SharedCap[] };

  async function caps(request: RequestRef): Promise<SharedCap[]> {
    const { person, when, standings, hasLine } = await readPayer(service, personId);
    const claims = hasLine && standings.length > 0 ? await claimsAhead(pool, { ...request, personId }, standings) : [];
    for (const { budget } of standings) if (budget.cheaperModel) await openCheaper(budget.cheaperModel, person);
    const caps = standings.map((standing, index) => ({
      ...standing,
      name: standing.budget.name,
      held: standing.held + (claims[index] ?? 0),
      cheaper: cheaperModels.get(standing.budget.cheaperModel ?? ""),
    }));
    found = { person, when, caps };
    return caps;
  }

  async function openCheaper(ref: string, person: Spender): Promise<void> {
    if (cheaperModels.has(ref) || splitModelRef(ref).provider !== provider) return;
    // One that is closed to the person, or no longer connected, leaves the run on its own model, under the same cap.
    cheaperModels.set(ref, (await openIfUsable(service, ref, { person, effort })) ?? undefined);
  }

  async function defer(request: RequestRef, intent: Intent<Model>, plan: Blocked<SharedCap>): Promise<Deferral> {
    const outlooks = await Promise.all(
      plan.obstacles.map(async (obstacle) => ({
        ...obstacle,
        roomAt: plan.kind === "pause" ? await roomAt(pool, obstacle.cap, obstacle.least) : null,
      })),
    );
    // The one that is named is the last to have room, or else the one with the least of it.
    const { cap, least, most, ...outlook } = outlooks.reduce((worst, next) => {
      if (plan.kind === "pause") return (next.roomAt ?? Infinity) > (worst.roomAt ?? Infinity) ? next : worst;
      return turnsLeft(next) < turnsLeft(worst) ? next : worst;
    });
    const others = plan.kind === "pause" ? othersThan(cap, plan.obstacles) : [];
    const models = [intent.model, ...found.caps.flatMap(({ cheaper }) => cheaper ?? [])];
    await takePlace(
      pool,
      request,
      { budget: cap.name, account: cap.account, least, most },
      {
        model: `${provider}/${intent.model.id}`,
        movedBy: intent.movedBy,
        isSubagent: intent.isSubagent,
        inputTokens: Object.fromEntries(models.map((model) => [model.id, intent.inputTokensOn(model)])),
        ownCaps: plan.ownCaps,
        told: { at: found.when.now, limit: cap.limit, others, ...outlook },
      },
    );
    const { name: budget, account, unit, limit, spent } = cap;
    const shortage = { budget, unit, limit, spent, needs: least, isShared: !personIdOf(account), others, ...outlook };
    const setting = { model: plan.model, timeZone: found.when.timeZone };
    return { shortage, message: plan.kind === "wait" ? waitInWords(cap) : pauseInWords(cap, shortage, setting) };
  }

  const claimOf = (request: RequestRef): Claim => ({ ...request, person: found.person, lease });
  return {
    caps: (request) => despiteOutage(() => caps(request)),
    hold: async (request, need, caps) =>
      caps.length === 0 ||
      despiteOutage(() => takeHold(pool, claimOf(request), need, caps, { ...found.when, now: service.now() })),
    release: (request) => despiteOutage(() => releaseHold(pool, claimOf(request))),
    defer: (request, intent, plan) => despiteOutage(() => defer(request, intent, plan)),
  };
}

/** How many requests like this one fit in what is unspent. */
function turnsLeft({ cap, most }: { cap: Cap; most: number | null }): number {
  return (cap.limit - cap.spent) / (most || 1);
}
