"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Ago, isPast } from "@/features/people/parts";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { formatDateTime } from "@/ui/format";
import { ErrorState, Skeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";

type Token = Outputs["tokens"]["list"]["items"][number];

export function TokenList({ email }: { email: string }): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().tokens.list.queryOptions({ email }));
  if (isPending) return <Skeleton className="w-1/2" />;
  if (!data) return <ErrorState title="The tokens did not load" error={error} onRetry={refetch} />;
  if (data.items.length === 0) return <p className="text-text-3">No tokens.</p>;
  return (
    <ul aria-label="API tokens" className="divide-y rounded-lg border">
      {data.items.map((token) => (
        <TokenRow key={token.id} token={token} onRevoked={() => refetch()} />
      ))}
    </ul>
  );
}

function TokenRow({ token, onRevoked }: { token: Token; onRevoked(): Promise<unknown> }): ReactNode {
  const { id, name, ending, expiresAt, lastUsedAt } = token;
  const [confirming, setConfirming] = useState(false);
  const revoke = useMutation(useTRPC().tokens.revoke.mutationOptions({ onSettled: onRevoked }));
  const isExpired = isPast(expiresAt);
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          <code className="shrink-0 text-meta text-text-3">rt_…{ending}</code>
          {isExpired && <Badge tone="wrong">Expired</Badge>}
        </p>
        <p className="text-meta text-text-3">
          {lastUsedAt ? (
            <>
              Last used <Ago moment={lastUsedAt} />
            </>
          ) : (
            "Never used"
          )}{" "}
          · {isExpired ? "Expired" : "Expires"} {formatDateTime(expiresAt)}
        </p>
      </div>
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={() => setConfirming(true)}>
        Revoke
      </Button>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Revoke ${name}?`}
        description="Whatever uses this token loses its access at once."
        confirmLabel="Revoke"
        loading={revoke.isPending}
        error={revoke.error ? messageOf(revoke.error) : undefined}
        onConfirm={() => revoke.mutate({ tokenId: id })}
      />
    </li>
  );
}
