import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Field } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { SecretInput } from "@/ui/secret-input";
import { useTRPC } from "@/ui/trpc";
import type { Provider } from "./connection";
import { useRefresh } from "./use-refresh";

export function KeyDialog({ provider: { name }, onClose }: { provider: Provider; onClose(): void }): ReactNode {
  const refresh = useRefresh();
  const [apiKey, setApiKey] = useState("");
  const update = useMutation(
    useTRPC().providers.update.mutationOptions({
      // Not kept in the cache, where its variables would hold the key.
      gcTime: 0,
      async onSuccess({ isKeyConfirmed }) {
        if (isKeyConfirmed) toast.success("The new key is in use.");
        else toast.warning("The key is saved, but the provider did not confirm it. Check a model.");
        await refresh();
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      title={`New key for ${name}`}
      description="It is tried before it is saved. Runs that are at work keep the old one, so revoke that once they have ended."
      submitLabel="Save key"
      canSubmit={apiKey.trim() !== ""}
      work={update}
      onSubmit={() => update.mutate({ name, apiKey })}
      onClose={onClose}
    >
      <Field label="API key" hint="Stored encrypted, and never shown again.">
        <SecretInput autoComplete="off" value={apiKey} onChange={({ target }) => setApiKey(target.value)} />
      </Field>
    </FormDialog>
  );
}
