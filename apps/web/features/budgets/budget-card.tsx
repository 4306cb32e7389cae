import { useMutation } from "@tanstack/react-query";
import { Pencil, Users } from "lucide-react";
import type { ReactNode } from "react";
import { TopUpButton } from "@/features/top-ups/top-up-button";
import { Button, IconButton } from "@/ui/button";
import { Remark } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { limits } from "@/ui/limits";
import { RemoveButton } from "@/ui/remove-button";
import { setSearchParams } from "@/ui/search-params";
import { useTRPC } from "@/ui/trpc";
import { HeldUp } from "./held-up";
import { BudgetMeter } from "./meter";
import { Outlook } from "./outlook";
import type { Budget } from "./queries";
import { useRefresh } from "./use-refresh";
import { budgetSentence, scaleOf } from "./words";

export function sentenceOf({ scope, usd, tokens = 0, window }: Budget): string {
  const unit = usd === undefined ? "tokens" : "usd";
  return budgetSentence({ scope, window, unit, limit: (usd ?? tokens) * scaleOf(unit), toppedUp: 0 });
}

export function BudgetCard({ budget }: { budget: Budget }): ReactNode {
  const { name, standing, people, cheaperModel } = budget;
  const removal = useMutation(useTRPC().budgets.remove.mutationOptions({ onSettled: useRefresh() }));
  const shown = standing ?? people?.fullest;
  return (
    <section aria-label={name} className="flex flex-col gap-3 rounded-lg border p-4">
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="flex min-w-0 grow basis-64 flex-col gap-1 wrap-anywhere">
          <h2 className="font-medium text-heading">{sentenceOf(budget)}</h2>
          <div className="flex min-h-5 flex-wrap items-center gap-x-2 gap-y-1 text-meta text-text-3">
            <span>
              {name}
              {cheaperModel && ` · moves to ${cheaperModel} when nearly spent`}
            </span>
            <HeldUp {...budget} />
          </div>
        </div>
        <div className="flex gap-1.5">
          {standing && <TopUpButton standing={standing} size="md" />}
          {people?.fullest && (
            <Button onClick={() => setSearchParams({ budget: name })}>
              <Users />
              {formatCount(people.count, "person", "people")}
            </Button>
          )}
          <IconButton label={`Edit ${name}`} variant="secondary" onClick={() => setSearchParams({ edit: name })}>
            <Pencil />
          </IconButton>
          <RemoveButton
            label={`Remove ${name}`}
            name={name}
            description="It stops capping at once, and the runs that it paused go on. Its top-ups are lost."
            removal={removal}
          />
        </div>
      </div>
      {people?.fullest && (
        <p className="-mb-1 flex flex-wrap justify-between gap-x-4 text-meta text-text-3 wrap-anywhere">
          <span>
            Nearest the cap: <span className="text-text">{people.fullest.email}</span>
          </span>
          {people.low > 1 && `${people.low} people have spent ${limits.budgetWarnShare * 100}% or more`}
        </p>
      )}
      {shown && <BudgetMeter standing={shown} />}
      {shown && <Outlook standing={shown} />}
      {!shown && budget.user && <p className="text-text-3">No active person has this email.</p>}
      {budget.warnings.map((warning) => (
        <Remark key={warning} warning={warning} />
      ))}
    </section>
  );
}
