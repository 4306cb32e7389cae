import { useMutation } from "@tanstack/react-query";
import { FlaskConical, Pencil, Users } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatTokensShort } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { RemoveButton } from "@/ui/remove-button";
import { useTRPC } from "@/ui/trpc";
import { CheckReport } from "./check-report";
import type { ProviderModel } from "./connection";
import { ModelDialog } from "./model-dialog";
import { useRefresh } from "./use-refresh";
import { priceInWords } from "./words";

export function ModelRow({ provider, model }: { provider: string; model: ProviderModel }): ReactNode {
  const { id, contextTokens, maxOutputTokens, price, groups = [], agents } = model;
  const ref = `${provider}/${id}`;
  const [trpc, onSuccess] = [useTRPC(), useRefresh()];
  const [isEditing, setIsEditing] = useState(false);
  const check = useMutation(trpc.providers.check.mutationOptions({ onSuccess }));
  const removal = useMutation(trpc.providers.removeModel.mutationOptions({ onSuccess }));
  return (
    <li aria-label={id} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-64">
          <div className="flex flex-wrap items-center gap-2">
            <h3 className="font-medium font-mono wrap-anywhere">{id}</h3>
            {groups.length > 0 && (
              <Badge className="min-w-0 shrink">
                <Users aria-hidden />
                <span className="truncate">Only {groups.join(", ")}</span>
              </Badge>
            )}
          </div>
          <p className="mt-0.5 text-meta text-text-3 tabular-nums wrap-anywhere">
            {formatTokensShort(contextTokens)} context · {formatTokensShort(maxOutputTokens)} output ·{" "}
            <Link
              href={`/admin/prices?${new URLSearchParams({ model: ref })}`}
              prefetch={false}
              className="underline underline-offset-2 hover:text-text"
            >
              {priceInWords(price)}
            </Link>{" "}
            · {agents.length > 0 ? `Used by ${agents.join(", ")}` : "No agent uses it"}
          </p>
        </div>
        <div className="flex gap-1.5">
          <Button loading={check.isPending} onClick={() => check.mutate({ model: ref })}>
            <FlaskConical />
            Check
          </Button>
          <IconButton label={`Edit ${id}`} variant="secondary" onClick={() => setIsEditing(true)}>
            <Pencil />
          </IconButton>
          <RemoveButton
            label={`Remove ${id}`}
            name={id}
            description="Its limits, price and groups go. Past runs and their charges stay."
            removal={{ ...removal, mutate: () => removal.mutate({ model: ref }) }}
          />
        </div>
      </div>
      {check.isPending && (
        <p role="status" className="text-meta text-text-3">
          Asking the model to call a tool. A local server may have to load it first.
        </p>
      )}
      {check.error && <Notice tone="wrong">{messageOf(check.error)}</Notice>}
      {model.check && !check.isPending && <CheckReport check={model.check} />}
      {isEditing && <ModelDialog provider={provider} model={model} onClose={() => setIsEditing(false)} />}
    </li>
  );
}
