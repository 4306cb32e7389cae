"use client";

import type { UseMutationResult } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { FormDialog } from "@/ui/form-dialog";
import { useCloseWarning } from "@/ui/form-drafts";
import { Notice } from "@/ui/notice";
import { connectorPath } from "@/ui/paths";
import { useTRPCClient } from "@/ui/trpc";
import { SettingsFields } from "./settings-fields";
import { type SettingsValues, toInput, toValues } from "./settings-values";
import { type McpConnector, useChange } from "./use-change";

interface Form {
  values: SettingsValues;
  change(values: Partial<SettingsValues>): void;
  save: UseMutationResult<McpConnector, Error, void>;
}

function useForm(stored?: McpConnector): Form {
  const client = useTRPCClient();
  const [values, setValues] = useState(() => toValues(stored));
  const [baseRevision] = useState(stored?.revision);
  const save = useChange(async () => client.mcp.save.mutate(toInput(values, baseRevision)));
  return { values, save, change: (changed) => setValues((current) => ({ ...current, ...changed })) };
}

export function NewMcpConnector(): ReactNode {
  const { values, change, save } = useForm();
  const router = useRouter();
  useCloseWarning(Boolean(values.url || values.command) && !save.isSuccess);

  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate(undefined, { onSuccess: ({ name }) => router.replace(connectorPath(name)) });
  }
  return (
    <form noValidate onSubmit={submit} className="flex min-h-0 flex-1 flex-col">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
          <SettingsFields values={values} change={change} />
        </div>
      </div>
      <footer className="border-t">
        <div className="mx-auto flex max-w-reading flex-wrap items-center gap-x-2 gap-y-2.5 px-4 py-3">
          {save.error && (
            <Notice tone="wrong" className="w-full">
              {messageOf(save.error)}
            </Notice>
          )}
          <p className="min-w-0 flex-1 text-meta text-text-3">Its tools start switched off.</p>
          <Button type="submit" variant="primary" loading={save.isPending || save.isSuccess}>
            Create connector
          </Button>
        </div>
      </footer>
    </form>
  );
}

interface SettingsDialogProps {
  connector: McpConnector;
  onSaved(): void;
  onClose(): void;
}

export function SettingsDialog({ connector, onSaved, onClose }: SettingsDialogProps): ReactNode {
  const { values, change, save } = useForm(connector);
  function saved(): void {
    toast.success(`Saved ${connector.name}`);
    onSaved();
    onClose();
  }
  return (
    <FormDialog
      title={`Settings of ${connector.name}`}
      description="Changes need no restart."
      submitLabel="Save"
      className="max-w-2xl"
      work={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: saved })}
      onClose={onClose}
    >
      <SettingsFields values={values} change={change} stored={connector} />
    </FormDialog>
  );
}
