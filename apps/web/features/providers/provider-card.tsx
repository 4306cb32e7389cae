import { useMutation } from "@tanstack/react-query";
import { KeyRound, Search, Settings2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { RemoveButton } from "@/ui/remove-button";
import { useTRPC } from "@/ui/trpc";
import { type Provider, serviceOf, services } from "./connection";
import { DiscoverDialog } from "./discover-dialog";
import { KeyDialog } from "./key-dialog";
import { ModelRow } from "./model-row";
import { SettingsDialog } from "./settings-dialog";
import { useRefresh } from "./use-refresh";

const dialogs = { discover: DiscoverDialog, key: KeyDialog, settings: SettingsDialog };

export function ProviderCard({ provider }: { provider: Provider }): ReactNode {
  const { name, baseUrl, hasKey, needsKey, models } = provider;
  const [open, setOpen] = useState<keyof typeof dialogs | null>(null);
  const OpenDialog = open && dialogs[open];
  const removal = useMutation(useTRPC().providers.remove.mutationOptions({ onSuccess: useRefresh() }));
  return (
    <section aria-label={name} className="overflow-hidden rounded-lg border">
      <header className="flex flex-wrap items-center gap-x-4 gap-y-2 bg-subtle px-4 py-3">
        <div className="min-w-0 grow basis-64">
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="font-semibold text-heading wrap-anywhere">{name}</h2>
            <Badge>{services[serviceOf(provider)].label}</Badge>
            {!hasKey && needsKey && <Badge tone="wrong">No key</Badge>}
          </div>
          <p className="mt-0.5 font-mono text-meta text-text-3 wrap-anywhere">{baseUrl}</p>
        </div>
        <div className="flex flex-wrap gap-1.5">
          <Button onClick={() => setOpen("discover")}>
            <Search />
            Find models
          </Button>
          <Button onClick={() => setOpen("key")}>
            <KeyRound />
            {hasKey ? "Rotate key" : "Add a key"}
          </Button>
          <IconButton label={`Settings of ${name}`} variant="secondary" onClick={() => setOpen("settings")}>
            <Settings2 />
          </IconButton>
          <RemoveButton
            label={`Remove ${name}`}
            name={name}
            description="Its key and its models go. Past runs and their charges stay."
            removal={removal}
          />
        </div>
      </header>
      <ul className="[&>li]:border-t">
        {models.map((model) => (
          <ModelRow key={model.id} provider={name} model={model} />
        ))}
        {models.length === 0 && (
          <li className="px-4 py-3 text-text-3">No model yet. Find models lists what this provider offers.</li>
        )}
      </ul>
      {OpenDialog && <OpenDialog provider={provider} onClose={() => setOpen(null)} />}
    </section>
  );
}
