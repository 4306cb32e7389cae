"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Dialog } from "@/ui/dialog";
import { Field, Select } from "@/ui/field";
import { firstBudgetsPath, newThreadPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { ConnectForm } from "./connect-form";

export function ConnectDialog({ open, onClose }: { open: boolean; onClose(): void }): ReactNode {
  return (
    <Dialog
      open={open}
      onOpenChange={onClose}
      title="Connect a model"
      description="Add a model or replace a key. You land in a chat with its Assistant."
    >
      <ProviderChoice />
    </Dialog>
  );
}

function ProviderChoice(): ReactNode {
  const router = useRouter();
  const providers = useQuery(useTRPC().providers.list.queryOptions());
  const [chosen, setChosen] = useState<string>();

  if (providers.isPending) return <ListSkeleton label="Loading providers" className="px-0" />;
  if (!providers.data)
    return <ErrorState title="The providers did not load" error={providers.error} onRetry={providers.refetch} />;

  const stored = providers.data;
  const name = chosen ?? stored[0]?.name ?? "";

  function open(agent: string): void {
    toast.success("Model connected");
    router.replace(stored.length === 0 ? firstBudgetsPath(agent) : newThreadPath(agent));
  }

  return (
    <div className="flex flex-col gap-4">
      {stored.length > 0 && (
        <Field label="Provider">
          <Select value={name} onChange={(event) => setChosen(event.target.value)}>
            {stored.map((provider) => (
              <option key={provider.name}>{provider.name}</option>
            ))}
            <option value="">Add another provider…</option>
          </Select>
        </Field>
      )}
      <ConnectForm
        key={name}
        provider={stored.find((provider) => provider.name === name)}
        takenNames={providers.data.map((provider) => provider.name)}
        onAgent={open}
      />
    </div>
  );
}
