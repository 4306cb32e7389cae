"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Ago } from "@/features/people/parts";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { Remark } from "@/ui/form-parts";
import { SecretInput } from "@/ui/secret-input";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { rememberReturn } from "./return-path";

type Credential = Outputs["credentials"]["list"][number];

export function CredentialList({ credentials }: { credentials: Credential[] }): ReactNode {
  return (
    <ul aria-label="Your connectors" className="divide-y rounded-lg border">
      {credentials.map((credential) => (
        <CredentialRow key={credential.connector} credential={credential} />
      ))}
    </ul>
  );
}

function useRefresh(): () => Promise<unknown> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const filters = [trpc.credentials.pathFilter(), trpc.mcp.pathFilter(), trpc.connectors.pathFilter()];
  return () => Promise.all(filters.map((filter) => queryClient.invalidateQueries(filter)));
}

function CredentialRow({ credential }: { credential: Credential }): ReactNode {
  const { connector, host, kind, status, connectedAt } = credential;
  const trpc = useTRPC();
  const [isAsking, setAsking] = useState(false);
  const remove = useMutation(trpc.credentials.remove.mutationOptions({ onSettled: useRefresh() }));
  const begin = useMutation(
    trpc.credentials.begin.mutationOptions({
      onSuccess({ url }) {
        rememberReturn();
        location.assign(url);
      },
    }),
  );
  const error = begin.error ?? remove.error;
  const verb = status === "none" ? "Connect" : "Reconnect";
  return (
    <li aria-label={connector} className="flex flex-wrap items-center gap-x-2 gap-y-1.5 px-3 py-2">
      <div className="min-w-0 grow basis-44">
        <p className="flex items-center gap-2">
          <span className="truncate font-medium">{connector}</span>
          {status === "connected" && <Badge tone="environment">Connected</Badge>}
          {status === "refused" && <Badge tone="wrong">Needs reconnecting</Badge>}
        </p>
        <p className="text-meta text-text-3 wrap-anywhere">
          {host} ·{" "}
          {connectedAt ? (
            <>
              connected <Ago moment={connectedAt} />
            </>
          ) : kind === "token" ? (
            "needs a token of yours"
          ) : (
            "needs you to sign in"
          )}
        </p>
      </div>
      <div className="flex gap-2">
        {status !== "none" && (
          <Button
            size="sm"
            aria-label={`Disconnect ${connector}`}
            loading={remove.isPending}
            onClick={() => remove.mutate({ connector })}
          >
            Disconnect
          </Button>
        )}
        <Button
          size="sm"
          variant={status === "connected" ? undefined : "primary"}
          aria-label={`${verb} ${connector}`}
          loading={begin.isPending}
          onClick={() => (kind === "token" ? setAsking(true) : begin.mutate({ connector }))}
        >
          {verb}
        </Button>
      </div>
      {error && <Remark problem={messageOf(error)} />}
      {isAsking && <TokenDialog credential={credential} onClose={() => setAsking(false)} />}
    </li>
  );
}

function TokenDialog({
  credential: { connector, host },
  onClose,
}: {
  credential: Credential;
  onClose(): void;
}): ReactNode {
  const [token, setToken] = useState("");
  const save = useMutation(useTRPC().credentials.save.mutationOptions({ onSuccess: useRefresh() }));
  function saved(): void {
    toast.success(`Connected ${connector}`);
    onClose();
  }
  return (
    <FormDialog
      title={`Connect ${connector}`}
      description={`Your token goes only to ${host}, with the calls that agents make for you. It is encrypted and never shown again.`}
      submitLabel="Connect"
      canSubmit={token.trim() !== ""}
      work={save}
      onSubmit={() => save.mutate({ connector, token }, { onSuccess: saved })}
      onClose={onClose}
    >
      <Field label="Token">
        <SecretInput
          autoFocus
          autoComplete="new-password"
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
      </Field>
    </FormDialog>
  );
}
