import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { Field } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import { limits } from "@/ui/limits";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { ChannelForm, closeForm } from "./channel-form";
import { useRefresh } from "./use-refresh";

export function WebhookForm({ stored }: { stored: Outputs["notifications"]["channels"]["webhook"] }): ReactNode {
  const [enabled, setEnabled] = useState(stored?.enabled ?? true);
  const [url, setUrl] = useState(stored?.url ?? "");
  const [secret, setSecret] = useState(() => (stored ? "" : newSecret()));
  const refresh = useRefresh();
  const save = useMutation(
    useTRPC().notifications.saveWebhook.mutationOptions({ onSuccess: () => refresh().then(closeForm) }),
  );

  return (
    <ChannelForm
      enabled={enabled}
      onEnabledChange={setEnabled}
      saving={save}
      onSave={() => save.mutate({ enabled, url, secret: secret || undefined })}
    >
      <Field label="Address" hint="Redirects are not followed.">
        <CodeInput
          inputMode="url"
          placeholder="https://hooks.example.com/roundtrip"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
      </Field>
      <Field
        label="Signing secret"
        hint={secret && "Copy it to the receiver now. Once saved, it is never shown again."}
      >
        <div className="flex items-center gap-2">
          <CodeInput
            placeholder={stored ? "Saved" : undefined}
            value={secret}
            onChange={(event) => setSecret(event.target.value)}
          />
          {secret && <CopyButton text={secret} label="Copy the secret" size="md" />}
          <Button onClick={() => setSecret(newSecret())}>Generate</Button>
        </div>
      </Field>
    </ChannelForm>
  );
}

/** Made here, so that the server never has to send a secret to a browser. */
function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(limits.signingKeyBytes))))}`;
}
