"use client";

import type { ReactNode } from "react";
import { HeaderFields } from "@/features/connectors/header-fields";
import { Field, Input, Select, Textarea } from "@/ui/field";
import { Checkbox, CodeInput } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { SecretInput } from "@/ui/secret-input";
import { Segmented } from "@/ui/segmented";
import type { SettingsValues } from "./settings-values";
import type { McpConnector } from "./use-change";

interface FieldsProps {
  values: SettingsValues;
  change(values: Partial<SettingsValues>): void;
  stored?: McpConnector;
}

const transports = [
  { value: "http", label: "At an address" },
  { value: "stdio", label: "A program to run" },
] as const;

const credentialKinds: Record<SettingsValues["credentials"], { label: string; hint: string }> = {
  shared: { label: "Shared by everyone", hint: "The server sees the same headers, whoever the call is for." },
  token: { label: "Each person's own token", hint: "People enter theirs on their account page." },
  oauth: { label: "Each person signs in (OAuth)", hint: "People sign in from their account page." },
};

export function SettingsFields(props: FieldsProps): ReactNode {
  const { values, change, stored } = props;
  return (
    <>
      {!stored && (
        <Field
          label="Name"
          hint="Rules and agents name its tools by this, as in wiki.search. It cannot be changed later."
        >
          <CodeInput
            autoFocus
            placeholder="wiki"
            value={values.name}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
      )}
      <Segmented
        label="Where the server is"
        className="sm:w-80"
        value={values.transport}
        options={transports}
        onChange={(transport) => change({ transport })}
      />
      {values.transport === "http" ? <RemoteFields {...props} /> : <ProgramFields {...props} />}
      <Checkbox
        label="Its answers are untrusted"
        hint="For text that outsiders can write, such as mail or tickets. Rules can hold back other tools once a thread has read it."
        checked={values.untrusted}
        onChange={(untrusted) => change({ untrusted })}
      />
      <Field
        label="Timeout in seconds"
        hint="How long a call may stay silent. Each report of progress starts it again."
      >
        <Input
          inputMode="decimal"
          className="w-28"
          placeholder="60"
          value={values.timeoutSeconds}
          onChange={({ target }) => change({ timeoutSeconds: target.value })}
        />
      </Field>
    </>
  );
}

function RemoteFields(props: FieldsProps): ReactNode {
  const { values, change, stored } = props;
  const { url, credentials, oauth } = values;
  const partyOf = (...parts: (string | undefined)[]): string => parts.map((part) => part?.trim() ?? "").join(" ");
  const isOtherParty =
    partyOf(url, credentials, oauth.clientId, oauth.issuer) !==
    partyOf(stored?.url, stored?.credentials, stored?.oauth?.clientId, stored?.oauth?.issuer);
  return (
    <>
      <Field label="Address" hint="Its Streamable HTTP endpoint.">
        <CodeInput
          inputMode="url"
          placeholder="https://wiki.example.com/mcp"
          value={url}
          onChange={({ target }) => change({ url: target.value })}
        />
      </Field>
      <Field label="Credentials" hint={credentialKinds[credentials].hint}>
        <Select
          className="sm:w-80"
          value={credentials}
          onChange={({ target }) => change({ credentials: target.value as SettingsValues["credentials"] })}
        >
          {Object.entries(credentialKinds).map(([kind, { label }]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {isOtherParty && Boolean(stored?.peopleCount) && (
        <Notice tone="waiting">Saving erases the credentials that people have given. Each must connect again.</Notice>
      )}
      {credentials === "oauth" && <OAuthFields {...props} />}
      <HeaderFields
        headers={values.headers}
        onChange={(headers) => change({ headers })}
        firstName={credentials === "shared" ? "Authorization" : ""}
      />
    </>
  );
}

function OAuthFields({ values: { oauth }, change, stored }: FieldsProps): ReactNode {
  const bind = (key: keyof typeof oauth): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: oauth[key],
    onChange: ({ target }) => change({ oauth: { ...oauth, [key]: target.value } }),
  });
  return (
    <details open={Boolean(stored?.oauth)} className="rounded-md border px-3 py-2">
      <summary className="cursor-pointer text-text-2">
        If the server needs a registered client, or another scope
      </summary>
      <div className="grid gap-4 pt-3 pb-1 sm:grid-cols-2">
        <p className="text-meta text-text-3 wrap-anywhere sm:col-span-2">
          Register this redirect address:{" "}
          <code className="text-text-2">{stored?.redirectUrl ?? `${location.origin}/account/connected`}</code>
        </p>
        <Field label="Client id" optional>
          <CodeInput {...bind("clientId")} />
        </Field>
        <Field label="Client secret" optional>
          <SecretInput
            autoComplete="new-password"
            placeholder={stored?.hasClientSecret ? "Set. Leave blank to keep it" : ""}
            {...bind("clientSecret")}
          />
        </Field>
        <Field label="Issuer" optional hint="The secret is sent only there.">
          <CodeInput inputMode="url" placeholder="https://login.example.com" {...bind("issuer")} />
        </Field>
        <Field label="Scope" optional hint="In place of what the server suggests.">
          <CodeInput {...bind("scope")} />
        </Field>
      </div>
    </details>
  );
}

function ProgramFields({ values, change }: FieldsProps): ReactNode {
  return (
    <>
      <Notice tone="waiting">
        It runs on the service's machines as the service's user, with no sandbox. Run only what you trust.
      </Notice>
      <Field label="Command" hint="The program alone. Each worker starts it once, for everyone.">
        <CodeInput
          placeholder="npx"
          value={values.command}
          onChange={({ target }) => change({ command: target.value })}
        />
      </Field>
      <Field
        label="Arguments"
        optional
        hint="One to a line, with whole paths. They are stored in the clear, so put secrets in variables."
      >
        <Textarea
          rows={4}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          className="font-mono"
          placeholder={"-y\n@modelcontextprotocol/server-filesystem\n/srv/handbook"}
          value={values.args}
          onChange={({ target }) => change({ args: target.value })}
        />
      </Field>
      <HeaderFields kind="variable" firstName="" headers={values.env} onChange={(env) => change({ env })} />
    </>
  );
}
