"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { FormProvider } from "react-hook-form";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf, statusOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { agentPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { AgentFields } from "./agent-fields";
import { type Agent, type AgentOptions, type AgentValues, blankValues, toSaveInput } from "./agent-values";
import { type AgentForm, useAgentForm } from "./use-agent-form";

/** Edits `agent`, or creates one. */
export function AgentEditor({ agent }: { agent?: Agent }): ReactNode {
  const options = useQuery(useTRPC().agents.options.queryOptions());
  if (options.isPending) return <ListSkeleton label="Loading the form" className="mx-auto w-full max-w-reading py-6" />;
  if (!options.data)
    return <ErrorState title="The form did not load" error={options.error} onRetry={options.refetch} />;
  return <Editor agent={agent} options={options.data} />;
}

function Editor({ agent, options }: { agent: Agent | undefined; options: AgentOptions }): ReactNode {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const router = useRouter();
  const state = useAgentForm(agent, blankValues(options));
  const refresh = (): Promise<void> => queryClient.invalidateQueries(trpc.agents.pathFilter());

  const save = useMutation({
    async mutationFn(values: AgentValues): Promise<void> {
      const input = toSaveInput(values);
      if (agent && !state.edits.includes("groups")) {
        // Groups have no versions, so the server cannot tell that this form's are out of date.
        input.groups = (await client.agents.get.query({ name: agent.name })).groups;
      }
      await client.agents.save.mutate({ ...input, ...(agent ? { baseVersion: state.baseVersion } : { create: true }) });
      const saved = await client.agents.get.query({ name: values.name });
      queryClient.setQueryData(trpc.agents.get.queryKey({ name: saved.name }), saved);
      state.adopt(saved);
      toast.success(`${agent ? "Saved" : "Created"} ${saved.name}`);
      if (!agent) router.replace(agentPath(saved.name));
    },
    // After a conflict, this is also what fetches the other admin's version.
    onSettled: refresh,
  });
  const explained = state.conflict && statusOf(save.error) === 409;

  function resolve(how: () => void): void {
    save.reset();
    how();
  }

  return (
    <FormProvider {...state.form}>
      <form
        noValidate
        onSubmit={state.form.handleSubmit((values) => save.mutate(values))}
        className="flex min-h-0 flex-1 flex-col"
      >
        <div className="relative min-h-0 flex-1 overflow-y-auto">
          <fieldset disabled={save.isPending} className="mx-auto flex min-w-0 max-w-reading flex-col gap-6 px-4 py-6">
            <AgentFields agent={agent} options={options} />
          </fieldset>
        </div>
        <footer className="border-t">
          <div className="mx-auto flex max-w-reading flex-col gap-2.5 px-4 py-3">
            {save.error && !explained && <Notice tone="wrong">{messageOf(save.error)}</Notice>}
            {state.conflict && !save.isPending && (
              <Notice
                tone="waiting"
                action={
                  <Button size="sm" onClick={() => resolve(state.keepEdits)}>
                    Put my edits on top
                  </Button>
                }
              >
                Someone saved this agent while you were editing
                {state.conflict.length > 0 && `, and changed: ${state.conflict.join(", ")}`}.
              </Notice>
            )}
            <SaveBar state={state} isNew={!agent} saving={save.isPending} onDiscard={() => resolve(state.discard)} />
          </div>
        </footer>
      </form>
    </FormProvider>
  );
}

interface SaveBarProps {
  state: AgentForm;
  isNew: boolean;
  saving: boolean;
  onDiscard(): void;
}

function SaveBar({ state: { edits, conflict }, isNew, saving, onDiscard }: SaveBarProps): ReactNode {
  const dirty = edits.length > 0;
  return (
    <div className="flex items-center gap-2">
      <p role="status" className="min-w-0 flex-1 text-meta text-text-3">
        {dirty ? `Unsaved: ${edits.join(", ")}` : !isNew && "Earlier versions are kept."}
      </p>
      <Button disabled={!dirty || saving} onClick={onDiscard}>
        Discard
      </Button>
      <Button
        type="submit"
        variant="primary"
        disabled={!saving && !isNew && (!dirty || conflict !== undefined)}
        loading={saving}
      >
        {isNew ? "Create agent" : "Save"}
      </Button>
    </div>
  );
}
