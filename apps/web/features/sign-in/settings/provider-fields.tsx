import { useMutation } from "@tanstack/react-query";
import type { ChangeEvent, ReactNode } from "react";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { CodeInput, Section } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { SecretInput } from "@/ui/secret-input";
import { useTRPC } from "@/ui/trpc";
import { type FieldsProps, type Settings, toConnection, type Values } from "./values";

type TextField = "issuer" | "clientId" | "clientSecret" | "scopes" | "label";

export function ProviderFields({ values, change, settings }: FieldsProps & { settings: Settings }): ReactNode {
  const text = (field: TextField): { value: string; onChange(event: ChangeEvent<HTMLInputElement>): void } => ({
    value: values[field],
    onChange: (event) => change({ [field]: event.target.value }),
  });
  const keepsSecret = settings.hasClientSecret && settings.oidc?.issuer === values.issuer;
  return (
    <Section title="Identity provider" hint="Register Roundtrip there as a web application with a client secret.">
      <div className="grid gap-4 pt-1 sm:grid-cols-2">
        <Field label="Redirect address" hint="Give this to the provider." className="col-span-full">
          <div className="flex items-center gap-2">
            <CodeInput readOnly value={settings.redirectUri} className="border-line bg-subtle" />
            <CopyButton text={settings.redirectUri} label="Copy the redirect address" size="md" />
          </div>
        </Field>
        <Field label="Issuer" className="col-span-full">
          <CodeInput inputMode="url" placeholder="https://id.example.com" {...text("issuer")} />
        </Field>
        <Field label="Client ID">
          <CodeInput {...text("clientId")} />
        </Field>
        <Field label="Client secret" hint="Encrypted, and never shown again.">
          <SecretInput
            autoComplete="new-password"
            placeholder={keepsSecret ? "Saved. Type to replace it." : undefined}
            {...text("clientSecret")}
          />
        </Field>
        <Field label="Scopes" hint="Some providers send groups only with the scope “groups”.">
          <CodeInput {...text("scopes")} />
        </Field>
        <Field label="Button label" optional>
          <Input placeholder="Continue with single sign-on" {...text("label")} />
        </Field>
      </div>
      <ConnectionCheck values={values} />
    </Section>
  );
}

function ConnectionCheck({ values }: { values: Values }): ReactNode {
  const check = useMutation(useTRPC().signIn.check.mutationOptions());
  const connection = toConnection(values);
  const isCurrent = JSON.stringify(check.variables) === JSON.stringify(connection);
  return (
    <>
      <Button className="mt-1 self-start" loading={check.isPending} onClick={() => check.mutate(connection)}>
        Check the connection
      </Button>
      {isCurrent && check.error && <Notice tone="wrong">{messageOf(check.error)}</Notice>}
      {isCurrent && check.data && (
        <Notice tone={check.data.warnings.length > 0 ? "waiting" : "environment"}>
          The provider answers, and has no objection to this client. {check.data.warnings.join(" ")}
        </Notice>
      )}
    </>
  );
}
