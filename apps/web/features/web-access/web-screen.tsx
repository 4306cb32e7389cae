"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { SettingsPage } from "@/ui/settings-page";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { FetchSection, SearchSection } from "./sections";
import { useWebForm, type WebAccess } from "./use-web-form";

export function WebScreen(): ReactNode {
  const { data, error, refetch } = useQuery(useTRPC().web.get.queryOptions());
  if (data) return <WebEditor stored={data} />;
  if (error) return <ErrorState error={error} onRetry={refetch} className="flex-1" />;
  return <ListSkeleton label="Loading the web settings" className="mx-auto w-full max-w-reading py-6" />;
}

function WebEditor({ stored }: { stored: WebAccess }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const form = useWebForm(stored);
  const save = useMutation(
    trpc.web.save.mutationOptions({
      onSuccess(saved) {
        queryClient.setQueryData(trpc.web.get.queryKey(), saved);
        form.discard();
        toast.success("Saved the web settings");
      },
    }),
  );
  const change: typeof form.change = (changed) => {
    save.reset();
    form.change(changed);
  };

  function discard(): void {
    save.reset();
    form.discard();
  }

  return (
    <SettingsPage
      saving={save}
      isDirty={form.isDirty}
      hint="Changes apply from the next run."
      onSave={() => save.mutate(form.entry)}
      onDiscard={discard}
    >
      <Introduction />
      <FetchSection {...form} change={change} />
      <SearchSection {...form} change={change} />
    </SettingsPage>
  );
}

function Introduction(): ReactNode {
  return (
    <header className="flex flex-col gap-1">
      <h1 className="font-semibold text-title tracking-tight">Web</h1>
      <p className="text-text-2 [&_a]:text-text [&_a]:underline [&_a]:underline-offset-2">
        An <Link href="/agents">agent</Link> with the <span className="font-mono">web</span> tools can read pages and
        search, as far as the <Link href="/admin/permissions">permissions</Link> allow. Whatever comes back counts as
        untrusted.
      </p>
    </header>
  );
}
