import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRefresh } from "@/features/budgets/use-refresh";
import { formatAmount, type Unit } from "@/features/budgets/words";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatRelativeTime } from "@/ui/format";
import { type Outputs, useTRPC } from "@/ui/trpc";

export function InForce({ items, unit }: { items: Outputs["topUps"]["list"]["items"]; unit: Unit }): ReactNode {
  const revoke = useMutation(
    useTRPC().topUps.revoke.mutationOptions({
      onError: (error) => toast.error(messageOf(error)),
      onSettled: useRefresh(),
    }),
  );
  if (items.length === 0) return null;
  return (
    <section aria-label="Top-ups in force" className="flex flex-col gap-1.5 border-t pt-3">
      <h3 className="font-medium">In force</h3>
      <ul className="flex flex-col gap-1.5">
        {items.map(({ id, amount, grantedBy, grantedAt }) => (
          <li key={id} className="flex items-center justify-between gap-3">
            <p className="min-w-0 text-meta text-text-3 wrap-anywhere">
              <span className="font-medium text-table text-text tabular-nums">{formatAmount(amount, unit)}</span>
              {grantedBy && ` from ${grantedBy}`}, {formatRelativeTime(grantedAt)}
            </p>
            <Button
              size="sm"
              loading={revoke.isPending && revoke.variables.topUpId === id}
              onClick={() => revoke.mutate({ topUpId: id })}
            >
              Take back
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
