import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { CodeInput } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { ListSkeleton } from "@/ui/states";
import { useTRPCClient } from "@/ui/trpc";
import type { Provider } from "./connection";
import { FoundList, type FoundModel, FoundRow, useModelSearch } from "./found-models";
import { useRefresh } from "./use-refresh";

export function DiscoverDialog({ provider, onClose }: { provider: Provider; onClose(): void }): ReactNode {
  const [client, refresh] = [useTRPCClient(), useRefresh()];
  const found = useQuery({
    queryKey: ["discovery", provider.name],
    queryFn: () => client.providers.discover.mutate({ provider: provider.name }),
    // The provider is asked only when an admin asks.
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  const models = found.data?.models ?? [];
  const { shown, searchBox } = useModelSearch(models);
  const [ticked, setTicked] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const entries: FoundModel["entry"][] = [
    ...models.filter(({ id }) => ticked.includes(id)).map(({ entry }) => entry),
    ...(typed.trim() ? [{ id: typed.trim() }] : []),
  ];
  const storedAs = (id: string): FoundModel["entry"] | undefined =>
    provider.models.find((model) => model.id === id)?.entry;

  const add = useMutation({
    async mutationFn() {
      for (const entry of entries) {
        const { usdPerMillionTokens = entry.usdPerMillionTokens, ...stored } = storedAs(entry.id) ?? {};
        await client.providers.saveModel.mutate({ ...stored, ...entry, usdPerMillionTokens, provider: provider.name });
      }
    },
    onError: refresh,
    onSuccess: () => refresh().then(onClose),
  });

  return (
    <FormDialog
      title={`Models of ${provider.name}`}
      description="Tick those to add. Ticking one that is there already takes over the limits that the provider now states."
      submitLabel={entries.length > 0 ? `Save ${formatCount(entries.length, "model")}` : "Save"}
      canSubmit={entries.length > 0}
      {...{ work: add, onSubmit: add.mutate, onClose }}
    >
      {found.isPending && <ListSkeleton label="Asking the provider" className="px-0" />}
      {found.error && <Notice tone="wrong">{messageOf(found.error)}</Notice>}
      {found.isSuccess && models.length === 0 && <Notice>The provider listed no models.</Notice>}
      {models.length > 0 && (
        <div className="flex flex-col gap-1.5">
          {searchBox}
          <FoundList>
            {shown.map((model) => (
              <FoundRow key={model.id} model={model} isAdded={storedAs(model.id) !== undefined}>
                <input
                  type="checkbox"
                  className="size-3.5 shrink-0"
                  checked={ticked.includes(model.id)}
                  onChange={({ target }) =>
                    setTicked(target.checked ? [...ticked, model.id] : ticked.filter((id) => id !== model.id))
                  }
                />
              </FoundRow>
            ))}
          </FoundList>
        </div>
      )}
      <Field label="Another model's id" optional hint="For one that is not listed, such as an Azure deployment.">
        <CodeInput value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </FormDialog>
  );
}
