"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { FormProvider, useForm } from "react-hook-form";
import { Button } from "@/ui/button";
import { messageOf, statusOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { useHydrated } from "@/ui/use-hydrated";
import {
  type Connection,
  connectionSchema,
  endpointOf,
  needsKey,
  type Provider,
  startingConnection,
} from "./connection";
import { CredentialFields } from "./credential-fields";
import { ModelChoice, ModelFields, TypedModel } from "./model-choice";

interface ConnectFormProps {
  /** The stored provider whose key or models are to change. Without it, the form adds one. */
  provider?: Provider;
  /** The names that a new provider cannot have. */
  takenNames?: string[];
  /** Given this, an Assistant is made on the model too. */
  onAgent?(agent: string): void;
  onConnected?(): void;
}

export function ConnectForm({ provider, takenNames = [], onAgent, onConnected }: ConnectFormProps): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const hydrated = useHydrated();
  const form = useForm<Connection>({
    resolver: zodResolver(connectionSchema(provider, takenNames)),
    defaultValues: startingConnection(provider, takenNames),
  });
  // Not kept in the cache, where their variables would hold the key.
  const discover = useMutation(trpc.providers.discover.mutationOptions({ gcTime: 0 }));
  const connect = useMutation(trpc.providers.connect.mutationOptions({ gcTime: 0, onSuccess: finish }));
  // Azure lists the models that could be deployed, and requests name a deployment.
  const isDeployed = form.watch("service") === "azure" && discover.isSuccess;
  const listed = discover.data?.models.length && !isDeployed ? discover.data : undefined;
  // A gateway may work without listing its models, but nothing works with a key that was refused.
  const keyRefused = statusOf(discover.error) === 403;
  const tested = discover.isSuccess || (discover.isError && !keyRefused);

  async function testKey(): Promise<void> {
    if (!(await form.trigger(["name", "apiKey", "baseUrl"], { shouldFocus: true }))) return;
    const { service, apiKey, baseUrl } = form.getValues();
    connect.reset();
    discover.mutate(
      {
        ...endpointOf(service),
        provider: provider?.name,
        apiKey: apiKey.trim() || undefined,
        baseUrl: baseUrl.trim() || undefined,
      },
      {
        onSuccess: ({ models }) => form.setValue("model", service === "azure" ? "" : preferredModel(models, provider)),
      },
    );
  }

  const save = form.handleSubmit(({ service, name, apiKey, baseUrl, model, contextTokens }) => {
    const found = listed?.models.find(({ id }) => id === model);
    connect.mutate({
      ...found?.entry,
      ...endpointOf(service),
      withAgent: onAgent !== undefined,
      name: name || undefined,
      apiKey: apiKey || undefined,
      baseUrl: baseUrl || undefined,
      model,
      contextTokens: found?.contextTokens || Number(contextTokens) || undefined,
    });
  });

  async function finish({ agent }: Outputs["providers"]["connect"]): Promise<void> {
    await Promise.all([
      queryClient.invalidateQueries({ ...trpc.agents.pathFilter(), refetchType: "all" }),
      queryClient.invalidateQueries({ ...trpc.providers.pathFilter(), refetchType: agent ? "none" : "active" }),
    ]);
    if (agent) onAgent?.(agent);
    onConnected?.();
  }

  function forgetTest(): void {
    discover.reset();
    connect.reset();
    form.setValue("model", "");
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    void (tested ? save() : testKey());
  }

  return (
    <FormProvider {...form}>
      <form method="post" noValidate onSubmit={submit} className="flex flex-col gap-4">
        <CredentialFields provider={provider} takenNames={takenNames} onChange={forgetTest} />
        {listed && <ModelChoice {...listed} />}
        {isDeployed && <ModelFields label="Deployment name" />}
        {tested && !listed && !isDeployed && <TypedModel error={discover.error} onRetest={testKey} />}
        {keyRefused && <Notice tone="wrong">{messageOf(discover.error)}</Notice>}
        {connect.error && <Notice tone="wrong">{messageOf(connect.error)}</Notice>}
        <Button
          type="submit"
          variant={tested && !listed && !isDeployed ? "secondary" : "primary"}
          size="lg"
          className="sticky bottom-0 mt-1"
          disabled={!hydrated}
          loading={discover.isPending || connect.isPending || connect.isSuccess}
        >
          {!tested
            ? needsKey(form.watch("service"))
              ? "Test key"
              : "Find models"
            : listed || isDeployed
              ? "Connect"
              : "Connect anyway"}
        </Button>
      </form>
    </FormProvider>
  );
}

/** The model already in use, else a mid-priced one: a newcomer should not land on the dearest by default. */
function preferredModel(models: { id: string; tools?: boolean }[], provider: Provider | undefined): string {
  const inUse = models.find(({ id }) => provider?.models.some((stored) => stored.id === id));
  return (
    (
      inUse ??
      models.find(({ id }) => id.includes("sonnet")) ??
      models.find(({ tools }) => tools !== false) ??
      models[0]
    )?.id ?? ""
  );
}
