"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { toast } from "sonner";
import { Checkbox, Section } from "@/ui/form-parts";
import { SettingsPage } from "@/ui/settings-page";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { AdmissionFields, GroupFields, RoleFields } from "./access-fields";
import { LinkedPeople } from "./linked-people";
import { ProviderFields } from "./provider-fields";
import { ProviderStatus } from "./provider-status";
import { useSettingsForm } from "./use-settings-form";
import { type FieldsProps, type Settings, toEntry } from "./values";

export function SettingsScreen(): ReactNode {
  const { data, error, refetch } = useQuery(useTRPC().signIn.get.queryOptions());
  if (data) return <SettingsEditor settings={data} />;
  if (error) return <ErrorState error={error} onRetry={refetch} className="flex-1" />;
  return <ListSkeleton label="Loading the sign-in settings" className="mx-auto w-full max-w-reading py-6" />;
}

function SettingsEditor({ settings }: { settings: Settings }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const { values, baseRevision, isDirty, ...form } = useSettingsForm(settings);
  const save = useMutation(
    trpc.signIn.save.mutationOptions({
      onSuccess(saved) {
        queryClient.setQueryData(trpc.signIn.get.queryKey(), saved);
        form.discard();
        toast.success("Saved the sign-in settings");
      },
      // After a conflict, this fetches the other admin's version.
      onError: () => queryClient.invalidateQueries(trpc.signIn.get.queryFilter()),
    }),
  );
  const fields: FieldsProps = {
    values,
    change(changed) {
      save.reset();
      form.change(changed);
    },
  };

  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate({ ...toEntry(values), baseRevision });
  }

  function discard(): void {
    save.reset();
    form.discard();
  }

  return (
    <form noValidate onSubmit={submit} className="flex min-w-0 flex-1">
      <SettingsPage saving={save} isDirty={isDirty} hint="Changes apply from the next sign-in." onDiscard={discard}>
        <h1 className="font-semibold text-title tracking-tight">Sign-in</h1>
        {settings.oidc && <ProviderStatus settings={settings} isDirty={isDirty} />}
        <MethodFields {...fields} isProven={settings.isProven} />
        {values.isOn && (
          <>
            <ProviderFields {...fields} settings={settings} />
            <AdmissionFields {...fields} />
            <RoleFields {...fields} />
            <GroupFields {...fields} />
            {settings.linked.length > 0 && <LinkedPeople people={settings.linked} />}
          </>
        )}
      </SettingsPage>
    </form>
  );
}

function MethodFields({ values, change, isProven }: FieldsProps & { isProven: boolean }): ReactNode {
  const { isOn, passwords } = values;
  return (
    <Section title="Ways to sign in" hint="API tokens work either way.">
      <Checkbox
        label="Single sign-on"
        hint="With any OpenID Connect provider, such as Okta, Entra ID, Google or Keycloak."
        checked={isOn}
        onChange={(checked) => change({ isOn: checked, passwords: passwords || !checked })}
      />
      <fieldset disabled={passwords && !(isOn && isProven)} className="disabled:[&_label]:cursor-default">
        <Checkbox
          label="Email and password"
          hint={
            isOn && isProven
              ? "If this is off and the provider fails, “roundtrip admin recover” turns it on again."
              : "This can be turned off once an admin has signed in with the saved single sign-on settings."
          }
          checked={passwords}
          onChange={(checked) => change({ passwords: checked })}
        />
      </fieldset>
    </Section>
  );
}
