"use client";

import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { ConnectForm } from "./connect-form";
import { ProviderCard } from "./provider-card";

/** `new` in the address opens the dialog. */
export function ProvidersScreen(): ReactNode {
  const { data, error, isPending, refetch } = useQuery(
    useTRPC().providers.list.queryOptions(undefined, { staleTime: 0 }),
  );
  const isAdding = useSearchParams().has("new");
  const close = (): void => setSearchParams({ new: null });
  const addButton = (
    <Button onClick={() => setSearchParams({ new: "1" })}>
      <Plus />
      Add a provider
    </Button>
  );
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-5xl flex-col gap-4 px-4 py-6">
        <header className="flex flex-wrap items-end justify-between gap-3">
          <div className="min-w-0 grow basis-80">
            <h1 className="font-semibold text-title tracking-tight">Providers</h1>
            <p className="mt-1 text-text-2">
              Where models run. A provider gets the threads that use its models, and nothing else.
            </p>
          </div>
          {Boolean(data?.length) && addButton}
        </header>
        {isPending && <ListSkeleton label="Loading providers" className="px-0" />}
        {!isPending && !data && <ErrorState title="The providers did not load" error={error} onRetry={refetch} />}
        {data?.length === 0 && (
          <EmptyState
            icon={Plug}
            title="No provider yet"
            description="Add a hosted service with its key, or a server of your own such as Ollama or vLLM."
            action={addButton}
          />
        )}
        {data?.map((provider) => (
          <ProviderCard key={provider.name} provider={provider} />
        ))}
      </div>
      {isAdding && data && (
        <Dialog
          open
          onOpenChange={close}
          title="Add a provider"
          description="Start with one of its models. You can add more afterwards."
        >
          <ConnectForm takenNames={data.map(({ name }) => name)} onConnected={close} />
        </Dialog>
      )}
    </div>
  );
}
