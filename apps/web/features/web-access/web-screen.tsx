"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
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
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <fieldset
          disabled={save.isPending}
          className="mx-auto flex min-w-0 max-w-reading flex-col gap-6 px-4 py-6 [&>section+section]:border-t [&>section+section]:pt-6 [&_h3]:font-semibold [&_h3]:text-heading"
        >
          <Introduction />
          <FetchSection {...form} change={change} />
          <SearchSection {...form} change={change} />
        </fieldset>
      </div>
      <footer className="border-t">
        <div className="mx-auto flex max-w-reading flex-wrap items-center gap-2 px-4 py-3">
          {save.error && (
            <Notice tone="wrong" className="w-full">
              {messageOf(save.error)}
            </Notice>
          )}
          <p role="status" className="min-w-0 flex-1 text-meta text-text-3">
            {form.isDirty ? "Unsaved changes" : "Changes apply from the next run."}
          </p>
          <Button disabled={!form.isDirty || save.isPending} onClick={discard}>
            Discard
          </Button>
          <Button
            variant="primary"
            disabled={!form.isDirty}
            loading={save.isPending}
            onClick={() => save.mutate(form.entry)}
          >
            Save
          </Button>
        </div>
      </footer>
    </div>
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
