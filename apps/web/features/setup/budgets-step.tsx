"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { Proposal } from "@/features/budgets/proposal";
import { useBudgetList } from "@/features/budgets/queries";
import { Button } from "@/ui/button";
import { newThreadPath } from "@/ui/paths";
import { SoloPage } from "@/ui/solo-page";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { Steps } from "./steps";

/** Follows the first real model, and leads on to a chat with `agent` as soon as there are budgets. */
export function BudgetsStep({ agent }: { agent: string }): ReactNode {
  const router = useRouter();
  const { data, error, isFetchedAfterMount, refetch } = useBudgetList();
  const chatPath = newThreadPath(agent);
  const hasBudgets = Boolean(data?.items.length);
  useEffect(() => {
    if (hasBudgets) router.replace(chatPath);
  }, [hasBudgets, router, chatPath]);

  const skip = (
    <Button asChild variant="ghost" size="lg">
      <Link replace href={chatPath}>
        Go on without caps
      </Link>
    </Button>
  );
  const isLoading = !isFetchedAfterMount || hasBudgets;
  return (
    <SoloPage
      title="Cap the spending"
      description="At a cap, runs pause and lose nothing. You can change both under Admin, Budgets."
      aside={<Steps current="Budgets" />}
    >
      {isLoading && <ListSkeleton label="Loading budgets" className="px-0" />}
      {!isLoading && data && <Proposal list={data}>{skip}</Proposal>}
      {!isLoading && !data && (
        <>
          <ErrorState title="The budgets did not load" error={error} onRetry={refetch} />
          {skip}
        </>
      )}
    </SoloPage>
  );
}
