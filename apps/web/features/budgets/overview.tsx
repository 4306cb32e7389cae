"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { AskButton } from "@/features/top-ups/ask-button";
import { Button } from "@/ui/button";
import { Section } from "@/ui/form-parts";
import { limits } from "@/ui/limits";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { BudgetMeter } from "./meter";
import { Outlook } from "./outlook";
import { useBudgetList } from "./queries";
import { budgetSentence, levelOf, type Standing } from "./words";

/** The budgets that apply to the viewer and, for admins and reviewers, all shared ones. */
export function BudgetsOverview(): ReactNode {
  const { role } = usePerson();
  const mine = useQuery(useTRPC().budgets.mine.queryOptions(undefined, { refetchInterval: limits.budgetsPollMs }));
  const all = useBudgetList(role !== "member");
  if (mine.isPending || all.isLoading) return <Skeleton className="h-36 rounded-lg" />;
  const failed = [mine, all].find(({ isLoadingError }) => isLoadingError);
  if (failed) return <ErrorState title="The budgets did not load" error={failed.error} onRetry={failed.refetch} />;

  const own = mine.data?.items ?? [];
  const others = (all.data?.items ?? []).flatMap(({ name, user, standing }) =>
    standing && !user && !own.some((item) => item.name === name) ? [standing] : [],
  );
  const manage = role === "admin" && (
    <Button asChild>
      <Link href="/admin/budgets">Manage budgets</Link>
    </Button>
  );
  const standings = [...own, ...others];
  const hint = standings.length > 0 ? "As they stand now." : "No budget applies to you.";
  return (
    <Section title="Budgets" hint={hint} action={manage}>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(min(22rem,100%),1fr))] gap-3 empty:hidden">
        {standings.map((standing) => (
          <Card key={standing.name} standing={standing} mayAsk={role !== "admin" && own.includes(standing)} />
        ))}
      </div>
    </Section>
  );
}

function Card({ standing, mayAsk }: { standing: Standing; mayAsk: boolean }): ReactNode {
  const scope = standing.account.startsWith("person:") ? "You" : standing.scope;
  return (
    <article aria-label={standing.name} className="flex flex-col gap-3 rounded-lg border p-4">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <div className="min-w-0 wrap-anywhere">
          <h4 className="font-medium">{budgetSentence({ ...standing, scope })}</h4>
          <p className="text-meta text-text-3">{standing.name}</p>
        </div>
        {mayAsk && levelOf(standing) !== "fine" && <AskButton budget={standing.name} />}
      </div>
      <BudgetMeter standing={standing} />
      <Outlook standing={standing} />
    </article>
  );
}
