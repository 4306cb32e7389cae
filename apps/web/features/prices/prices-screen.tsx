"use client";

import { useQuery } from "@tanstack/react-query";
import { Tag } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ConnectDialog } from "@/features/providers/connect-dialog";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import type { PriceList } from "./draft";
import { PriceForm } from "./price-form";
import { PriceTable } from "./price-table";

/** `model` in the address names the price that is being edited. */
export function PricesScreen(): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().prices.list.queryOptions());
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-5xl flex-col gap-4 px-4 py-6">
        <header>
          <h1 className="font-semibold text-title tracking-tight">Prices</h1>
          <p className="mt-1 text-text-2">
            What budgets and costs count, in dollars per million tokens. Past charges keep the price that they were made
            at.
          </p>
        </header>
        {isPending && <ListSkeleton label="Loading prices" className="px-0" />}
        {!isPending && !data && <ErrorState title="The prices did not load" error={error} onRetry={refetch} />}
        {data && (data.models.length > 0 ? <Prices list={data} /> : <NoModels />)}
      </div>
    </div>
  );
}

function Prices({ list: { models, builtInDate, hasDollarBudget } }: { list: PriceList }): ReactNode {
  const chosen = useSearchParams().get("model");
  const edited = models.find(({ model }) => model === chosen);
  const unpriced = models.filter(({ price }) => !price).length;
  const close = (): void => setSearchParams({ model: null });
  return (
    <>
      {unpriced > 0 && (
        <Notice tone="waiting">
          {formatCount(unpriced, "model has", "models have")} no price.{" "}
          {hasDollarBudget
            ? "A run on such a model pauses wherever a budget in dollars applies."
            : "Spending on such a model is not counted, and cannot be capped in dollars."}{" "}
          Set a price, or mark it as free.
        </Notice>
      )}
      <PriceTable models={models} />
      <p className="text-meta text-text-3">
        Built-in prices are Anthropic's list prices as of {builtInDate}, and nothing for a model on your own server. A
        run that is at work keeps its price until it pauses, waits or ends.
      </p>
      {edited && (
        <Dialog
          open
          onOpenChange={close}
          title={`Price of ${edited.model}`}
          description="In dollars per million tokens."
        >
          <PriceForm key={edited.model} row={edited} onDone={close} />
        </Dialog>
      )}
    </>
  );
}

function NoModels(): ReactNode {
  const [isConnecting, setIsConnecting] = useState(false);
  return (
    <>
      <EmptyState
        icon={Tag}
        title="No model is connected"
        description="Each model that you connect appears here with its price. The demo model costs nothing."
        action={<Button onClick={() => setIsConnecting(true)}>Connect a model</Button>}
      />
      <ConnectDialog open={isConnecting} onClose={() => setIsConnecting(false)} />
    </>
  );
}
