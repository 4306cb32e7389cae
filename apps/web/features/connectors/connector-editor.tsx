"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { connectorPath } from "@/ui/paths";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { ConnectorAgents } from "./connector-agents";
import { ConnectorFields } from "./connector-fields";
import { type Connector, type ConnectorValues, repeatedHeader, toSaveInput } from "./connector-values";
import { ImportDialog } from "./openapi/import-dialog";
import { inputProblem } from "./parameters";
import { TrialDialog } from "./trial-dialog";
import { type ConnectorForm, useConnectorForm } from "./use-connector-form";
import { reviewKey } from "./use-review";

/** Edits `connector`, or creates one. */
export function ConnectorEditor({ connector }: { connector?: Connector }): ReactNode {
  const form = useConnectorForm(connector);
  const save = useSave(form);
  const [triedId, setTriedId] = useState<string>();
  const [isImporting, setImporting] = useState(false);

  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate(form.values);
  }

  return (
    <>
      <form noValidate onSubmit={submit} className="flex min-h-0 flex-1 flex-col">
        <div className="relative min-h-0 flex-1 overflow-y-auto">
          <fieldset disabled={save.isPending} className="mx-auto flex min-w-0 max-w-reading flex-col gap-7 px-4 py-6">
            {connector?.hasReadableHeaders === false && (
              <Notice tone="wrong">
                The headers were stored under another ROUNDTRIP_SECRET, so every call fails. Enter them again.
              </Notice>
            )}
            <ConnectorFields
              form={form}
              stored={connector}
              isStrict={save.error !== null}
              onTry={setTriedId}
              onImport={() => setImporting(true)}
            />
            {connector && <ConnectorAgents connector={connector} />}
          </fieldset>
        </div>
        <SaveBar form={form} save={save} />
      </form>
      <ImportDialog form={form} open={isImporting} onClose={() => setImporting(false)} />
      <TrialDialog
        values={form.values}
        tool={form.values.tools.find(({ id }) => id === triedId)}
        onClose={() => setTriedId(undefined)}
      />
    </>
  );
}

interface Save {
  mutate(values: ConnectorValues): void;
  reset(): void;
  isPending: boolean;
  error: Error | null;
  /** What the latest attempt tried to save. */
  variables: ConnectorValues | undefined;
}

function useSave({ baseRevision, adopt }: ConnectorForm): Save {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const router = useRouter();
  return useMutation({
    async mutationFn(values: ConnectorValues): Promise<void> {
      if ([values, ...values.tools].some(({ headers }) => repeatedHeader(headers)))
        throw new Error("A header is listed twice. Keep one.");
      const problem = values.tools.map(({ input }) => inputProblem(input)).find(Boolean);
      if (problem) throw new Error(problem);

      const { connector, rulesAdded } = await client.connectors.save.mutate({ ...toSaveInput(values), baseRevision });
      queryClient.setQueryData(trpc.connectors.get.queryKey({ name: connector.name }), connector);
      adopt(connector);
      const rules = rulesAdded > 0 ? ` and added ${formatCount(rulesAdded, "rule")}` : "";
      toast.success(`${baseRevision ? "Saved" : "Created"} ${connector.name}${rules}`);
      if (!baseRevision) router.replace(connectorPath(connector.name));
    },
    // After a conflict, this is also what fetches the other admin's version.
    onSettled: () =>
      Promise.all([
        queryClient.invalidateQueries(trpc.connectors.pathFilter()),
        queryClient.invalidateQueries(trpc.agents.options.queryFilter()),
        queryClient.invalidateQueries({ queryKey: [reviewKey] }),
      ]),
  });
}

function SaveBar({ form, save }: { form: ConnectorForm; save: Save }): ReactNode {
  const { edits, hasConflict } = form;
  const [dirty, isNew] = [edits.length > 0, form.baseRevision === undefined];

  function resolve(how: () => void): void {
    save.reset();
    how();
  }

  return (
    <footer className="border-t">
      <div className="mx-auto flex max-w-reading flex-col gap-2.5 px-4 py-3">
        {save.error && save.variables === form.values && !hasConflict && (
          <Notice tone="wrong">{messageOf(save.error)}</Notice>
        )}
        {hasConflict && !save.isPending && (
          <Notice
            tone="waiting"
            action={
              <Button size="sm" onClick={() => resolve(form.keepEdits)}>
                Keep mine instead
              </Button>
            }
          >
            Someone saved this connector while you were editing. Discard shows their version.
          </Notice>
        )}
        <div className="flex items-center gap-2">
          <p role="status" className="min-w-0 flex-1 text-meta text-text-3">
            {dirty ? `Unsaved: ${edits.join(", ")}` : !isNew && "Changes need no restart."}
          </p>
          <Button disabled={!dirty || save.isPending} onClick={() => resolve(form.discard)}>
            Discard
          </Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!save.isPending && !isNew && (!dirty || hasConflict)}
            loading={save.isPending}
          >
            {isNew ? "Create connector" : "Save"}
          </Button>
        </div>
      </div>
    </footer>
  );
}
