import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { Field, Input, Select } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import { SecretInput } from "@/ui/secret-input";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { ChannelForm, closeForm } from "./channel-form";
import { useRefresh } from "./use-refresh";

type Stored = Outputs["notifications"]["channels"]["mail"];
type TextField = "host" | "port" | "security" | "user" | "password" | "from";

export const securityLabels = { starttls: "STARTTLS", tls: "TLS", none: "Unencrypted" };

const blank = { enabled: true, host: "", port: "", security: "starttls", user: "", from: "" } as const;

export function MailForm({ stored }: { stored: Stored }): ReactNode {
  const [values, setValues] = useState({ ...(stored ?? blank), port: `${stored?.port ?? ""}`, password: "" });
  const refresh = useRefresh();
  const save = useMutation(
    useTRPC().notifications.saveMail.mutationOptions({ onSuccess: () => refresh().then(closeForm) }),
  );
  const text = (field: TextField): { value: string; onChange(event: ChangeEvent<{ value: string }>): void } => ({
    value: values[field],
    onChange: (event) => setValues({ ...values, [field]: event.target.value }),
  });
  const { port, password, ...rest } = values;
  const keepsPassword =
    stored?.user &&
    (["host", "port", "security", "user"] as const).every((field) => `${stored[field]}` === values[field]);

  return (
    <ChannelForm
      enabled={values.enabled}
      onEnabledChange={(enabled) => setValues({ ...values, enabled })}
      saving={save}
      // NaN would travel as null. Zero is refused in the same words.
      onSave={() =>
        save.mutate({ ...rest, port: port.trim() ? Number(port) || 0 : undefined, password: password || undefined })
      }
    >
      <div className="grid grid-cols-2 gap-4">
        <Field label="SMTP server" className="col-span-full">
          <CodeInput placeholder="smtp.example.com" {...text("host")} />
        </Field>
        <Field label="Security" hint={values.security === "none" && "Only within a network that you trust."}>
          <Select {...text("security")}>
            {Object.entries(securityLabels).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Port" optional>
          <Input inputMode="numeric" placeholder="The usual one" {...text("port")} />
        </Field>
        <Field label="User" optional>
          <Input autoComplete="off" autoCapitalize="off" spellCheck={false} {...text("user")} />
        </Field>
        <Field label="Password">
          <SecretInput
            autoComplete="new-password"
            placeholder={keepsPassword ? "Saved" : undefined}
            {...text("password")}
          />
        </Field>
        <Field label="From address" className="col-span-full">
          <Input type="email" autoComplete="off" placeholder="agents@example.com" {...text("from")} />
        </Field>
      </div>
    </ChannelForm>
  );
}
