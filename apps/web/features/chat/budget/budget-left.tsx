import Link from "next/link";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { BudgetBar, BudgetMeter } from "@/features/budgets/meter";
import { Outlook } from "@/features/budgets/outlook";
import { budgetSentence, formatAmount, levelOf, type Standing } from "@/features/budgets/words";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatTokensShort } from "@/ui/format";
import { GetMore } from "./get-more";
import { tightestFirst, tightestOf } from "./tightest";
import { useMyBudgets } from "./use-my-budgets";

const colours = { fine: "text-text-2", low: "text-waiting", usedUp: "text-wrong" };

/** What is left of the reader's tightest budget. It opens the list of them all. */
export function BudgetLeft(): ReactNode {
  const budgets = useMyBudgets();
  const tightest = tightestOf(budgets);
  if (!tightest) return null;
  const { unit, left } = tightest;
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="ghost" size="sm" className="gap-2 px-1.5 font-normal text-text-3 tabular-nums">
          <span className="@max-md:sr-only">Budget</span>
          <span aria-hidden className="@max-md:hidden">
            <BudgetBar standing={tightest} className="h-1 w-12" />
          </span>
          <span className={colours[levelOf(tightest)]}>
            {unit === "usd" ? formatAmount(left, unit, "down") : `${formatTokensShort(left)} tokens`} left
          </span>
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Your budgets"
          side="top"
          align="end"
          sideOffset={8}
          collisionPadding={8}
          className={cn(
            "z-30 w-[min(26rem,calc(100vw-1rem))] animate-appear divide-y rounded-lg border bg-bg shadow-lg outline-none",
            "max-h-(--radix-popover-content-available-height) overflow-y-auto",
          )}
        >
          <header className="flex items-baseline justify-between px-3 py-2">
            <h2 className="font-medium">Your budgets</h2>
            <Link
              href="/usage"
              className="rounded-sm text-meta text-text-2 underline underline-offset-3 hover:text-text"
            >
              See your usage
            </Link>
          </header>
          <ul className="divide-y">
            {tightestFirst(budgets).map((standing) => (
              <Budget key={standing.name} standing={standing} />
            ))}
          </ul>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Budget({ standing }: { standing: Standing }): ReactNode {
  return (
    <li className="flex flex-col gap-2 p-3 wrap-anywhere [&>button]:self-start">
      <div>
        <h3 className="font-medium">{standing.name}</h3>
        <p className="text-meta text-text-3">{budgetSentence(standing)}</p>
      </div>
      <BudgetMeter standing={standing} />
      <Outlook standing={standing} />
      {levelOf(standing) !== "fine" && <GetMore standing={standing} />}
    </li>
  );
}
