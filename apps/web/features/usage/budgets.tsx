import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { BudgetMeter } from "@/features/budgets/meter";
import { Outlook } from "@/features/budgets/outlook";
import { useBudgetList } from "@/features/budgets/queries";
import { budgetSentence, levelOf, type Standing } from "@/features/budgets/words";
import { usePerson } from "@/features/shell/person";
import { AskButton } from "@/features/top-ups/ask-button";
import { Button } from "@/ui/button";
import { limits } from "@/ui/limits";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { Section } from "./section";

/** The budgets that apply to the viewer and, for admins and reviewers, all the others. */
export function BudgetsOverview(): ReactNode {
  const { role } = usePerson();
  const mine = useQuery(useTRPC().budgets.mine.queryOptions(undefined, { refetchInterval: limits.budgetsPollMs }));
  const all = useBudgetList(role !== "member");
  if (mine.isPending || all.isLoading) return <Skeleton className="h-36 rounded-lg" />;
  const failed = [mine, all].find(({ isLoadingError }) => isLoadingError);
  if (failed) return <ErrorState title="The budgets did not load" error={failed.error} onRetry={failed.refetch} />;

  const own = mine.data?.items ?? [];
  const isOwn = (standing: Standing): boolean =>
    own.some(({ name, account }) => name === standing.name && account === standing.account);
  const others = (all.data?.items ?? []).flatMap(({ standing, people }) => {
    const shown = standing ?? people?.fullest;
    return shown && !isOwn(shown) ? [{ standing: shown, nearest: people?.fullest?.email }] : [];
  });
  const manage = role === "admin" && (
    <Button asChild>
      <Link href="/admin/budgets">Manage budgets</Link>
    </Button>
  );
  return (
    <Section title="Budgets" controls={manage}>
      {own.length + others.length === 0 && <p className="text-text-3">No budget applies to you.</p>}
      <div className="grid grid-cols-[repeat(auto-fill,minmax(min(22rem,100%),1fr))] gap-3 empty:hidden">
        {own.map((standing) => (
          <Card
            key={standing.name}
            standing={standing.account.startsWith("person:") ? { ...standing, scope: "You" } : standing}
            mayAsk={role !== "admin" && (standing.myPausedRuns > 0 || levelOf(standing) !== "fine")}
          />
        ))}
        {others.map((other) => (
          <Card key={other.standing.name} {...other} />
        ))}
      </div>
    </Section>
  );
}

interface CardProps {
  standing: Standing;
  mayAsk?: boolean;
  /** Whose standing it is, where each person has their own. */
  nearest?: string;
}

function Card({ standing, mayAsk, nearest }: CardProps): ReactNode {
  return (
    <article aria-label={standing.name} className="flex flex-col gap-3 rounded-lg border p-4">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <div className="min-w-0 wrap-anywhere">
          <h3 className="font-medium">{budgetSentence(standing)}</h3>
          <p className="text-meta text-text-3">
            {standing.name}
            {nearest && ` · nearest the cap: ${nearest}`}
          </p>
        </div>
        {mayAsk && <AskButton budget={standing.name} />}
      </div>
      <BudgetMeter standing={standing} />
      <Outlook standing={standing} />
    </article>
  );
}
