"use client";

import { Plus } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { PendingAsks } from "@/features/top-ups/pending-asks";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { setSearchParams } from "@/ui/search-params";
import { ErrorState, Skeleton } from "@/ui/states";
import { BudgetCard } from "./budget-card";
import { BudgetEditor } from "./budget-editor";
import { Calendar } from "./calendar";
import { PeopleDialog } from "./people-dialog";
import { Proposal } from "./proposal";
import { type Budget, type BudgetList, useBudgetList } from "./queries";
import { RunLimits } from "./run-limits";
import { levelOf } from "./words";

/** The address holds the view: `new`, `edit` or `calendar` opens a form, and `budget` lists a budget's people. */
export function BudgetsScreen(): ReactNode {
  const { data, error, isPending, refetch } = useBudgetList();
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
        <header className="grid grid-cols-[1fr_auto] items-center gap-1">
          <h1 className="font-semibold text-title tracking-tight">Budgets</h1>
          <Button variant="primary" onClick={() => setSearchParams({ new: "1" })}>
            <Plus />
            New budget
          </Button>
          <p className="col-span-2 text-text-2">
            A request is sent only if the most that it could cost fits every budget that applies. Otherwise its run
            pauses, and goes on by itself once there is room.
          </p>
        </header>
        <PendingAsks />
        {isPending && <Skeleton className="h-40 rounded-lg" />}
        {!isPending && !data && <ErrorState title="The budgets did not load" error={error} onRetry={refetch} />}
        {data && <Budgets list={data} />}
        <RunLimits />
        {data && <Calendar timeZone={data.timeZone} workingDays={data.workingDays} />}
      </div>
    </div>
  );
}

function Budgets({ list }: { list: BudgetList }): ReactNode {
  const params = useSearchParams();
  const named = (key: string): Budget | undefined => list.items.find(({ name }) => name === params.get(key));
  const opened = named("budget");
  return (
    <div className="flex flex-col gap-3">
      <MissingPrices budgets={list.items} />
      {list.items
        .toSorted((a, b) => urgencyOf(b) - urgencyOf(a))
        .map((budget) => (
          <BudgetCard key={budget.name} budget={budget} />
        ))}
      {list.items.length === 0 && <NoBudgets list={list} />}
      {params.has("new") && <BudgetEditor stored={undefined} />}
      {params.has("edit") && <Editing key={params.get("edit")} stored={named("edit")} />}
      {opened?.people && <PeopleDialog key={opened.name} budget={opened} />}
    </div>
  );
}

/** In few steps, so that the cards do not change places with every request. */
function urgencyOf({ paused, standing, people }: Budget): number {
  const shown = standing ?? people?.fullest;
  if (paused > 0) return 2;
  return shown && levelOf(shown) !== "fine" ? 1 : 0;
}

/** A form stays open, with what was typed, if its budget is removed meanwhile. */
function Editing({ stored }: { stored: Budget | undefined }): ReactNode {
  const [existed] = useState(stored !== undefined);
  if (existed || stored) return <BudgetEditor stored={stored} />;
  return <Notice>The budget in this link does not exist. It may have been removed.</Notice>;
}

function MissingPrices({ budgets }: { budgets: Budget[] }): ReactNode {
  const models = [...new Set(budgets.flatMap(({ refusedModels }) => refusedModels))];
  if (models.length === 0) return null;
  const action = (
    <Button asChild>
      <Link href="/admin/prices">Set prices</Link>
    </Button>
  );
  return (
    <Notice tone="waiting" action={action}>
      {models.join(", ")} {models.length === 1 ? "has" : "have"} no price. Under a budget in dollars, runs on such a
      model pause until it has one. A price may be zero.
    </Notice>
  );
}

function NoBudgets({ list }: { list: BudgetList }): ReactNode {
  return (
    <section className="grid gap-x-8 gap-y-4 rounded-lg border p-5 sm:grid-cols-2">
      <div className="flex flex-col gap-1">
        <h2 className="font-medium text-heading">Nothing caps spending across runs yet</h2>
        <p className="text-text-3">
          Two caps are a good start: one so that nobody can spend everyone's money, and one for the whole bill. You can
          change both at any time.
        </p>
      </div>
      <Proposal key={list.timeZone} list={list} />
    </section>
  );
}
