import { weightOf } from "../context/images";
import type { DraftOf } from "../journal/events";
import type { Unit } from "../journal/values";
import type { Blocked } from "../money/budget";
import { inputTokensAtMost, type Need } from "../money/need";
import { type Cap, type Intent, type Obstacle, planRequest } from "../money/plan";
import { amountInWords, noPriceInWords } from "../money/words";
import { type Model, refOf } from "../providers/model";
import type { NextRequest } from "./body";
import type { RunState } from "./state";
import type { Step } from "./step";

export type Afforded =
  | { kind: "held"; model: Model; need: Need; movedBy: string | undefined }
  | { kind: "blocked"; event: DraftOf<"run.paused" | "run.waiting"> };

/** Reserves what the next request may cost, against the run's own limits and every budget at once. */
export async function afford(step: Step, next: NextRequest): Promise<Afforded> {
  const { thread, run, budget } = step;
  const request = { runId: run.id, request: run.requestCount + 1 };
  const intent: Intent<Model> = {
    model: next.model,
    isSubagent: step.agent.isSubagent,
    movedBy: run.movedBy,
    // Models count tokens differently, so one's count says nothing about another's.
    inputTokensOn: (model) =>
      inputTokensAtMost(
        weightOf(next.on(model)),
        !next.purpose && thread.measured?.model === refOf(model) ? thread.measured : null,
      ),
  };
  const own = ownCaps(run);
  for (;;) {
    const shared = await budget.caps(request);
    const plan = planRequest(intent, [...own, ...shared]);
    if (plan.kind !== "send") {
      const limit = plan.obstacles.find(({ cap }) => own.includes(cap));
      return {
        kind: "blocked",
        event: limit ? atOwnLimit(run, limit, plan.model) : await defer(step, intent, { ...plan, ownCaps: own }),
      };
    }
    if (await budget.hold(request, plan.need, shared)) {
      return { kind: "held", model: plan.model, need: plan.need, movedBy: plan.movedBy?.name };
    }
  }
}

function ownCaps({ limits, used }: RunState): Cap<Model>[] {
  const cap = (unit: Unit, limit: number, spent: number): Cap<Model> => ({ name: "", unit, limit, spent, held: 0 });
  return [
    ...(limits?.usd === undefined ? [] : [cap("usd", Math.round(limits.usd * 1e6), used.microUsd)]),
    ...(limits?.tokens === undefined ? [] : [cap("tokens", limits.tokens, used.tokens)]),
  ];
}

function atOwnLimit(run: RunState, { cap, least }: Obstacle<Cap>, model: Model): DraftOf<"run.paused"> {
  const { unit, limit, spent } = cap;
  const left = amountInWords(Math.max(0, limit - spent), unit);
  const hopeless = spent === 0 ? " Continue will help only once an admin has raised the agent's limit." : "";
  const message =
    least === null
      ? `The run's limit is ${amountInWords(limit, unit)}, and ${noPriceInWords(model)}`
      : `The next request could take ${amountInWords(least, unit)}, and the run has ${left} left of its limit of ${amountInWords(limit, unit)}.${hopeless}`;
  return { type: "run.paused", runId: run.id, reason: unit, message };
}

async function defer(
  { run, budget }: Step,
  intent: Intent<Model>,
  plan: Blocked<Cap<Model>>,
): Promise<DraftOf<"run.paused" | "run.waiting">> {
  const why = {
    runId: run.id,
    ...(await budget.defer({ runId: run.id, request: run.requestCount + 1 }, intent, plan)),
  };
  return plan.kind === "wait"
    ? { type: "run.waiting", reason: "hold", ...why }
    : { type: "run.paused", reason: "budget", ...why };
}
