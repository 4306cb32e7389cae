import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import { ReplaySection } from "./replay-section";
import { closePanel } from "./rule-link";
import { RuleSummary } from "./rule-summary";
import type { ListedRule } from "./types";
import { useReplay } from "./use-replay";
import { drafts } from "./use-rule-form";

export function RuleRemoval({
  listed: { rule, version },
  onCancel,
}: {
  listed: ListedRule;
  onCancel(): void;
}): ReactNode {
  const [trpc, queryClient] = [useTRPC(), useQueryClient()];
  const replaying = useReplay(rule.name, null);
  const remove = useMutation(
    trpc.rules.remove.mutationOptions({
      onSuccess({ name }) {
        toast.success(`Removed ${name}`);
        drafts.write(name, undefined);
        closePanel();
      },
      onSettled: () => queryClient.invalidateQueries(trpc.rules.pathFilter()),
    }),
  );
  return (
    <>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div className="flex flex-col gap-2 p-4">
          <h3 className="font-medium">Remove this rule?</h3>
          <RuleSummary rule={rule} />
        </div>
        <ReplaySection replaying={replaying} />
      </div>
      <footer className="flex flex-wrap items-center gap-2 border-t px-4 py-3">
        {remove.error && (
          <Notice tone="wrong" className="w-full">
            {messageOf(remove.error)}
          </Notice>
        )}
        <p className="flex-1 text-meta text-text-3">Its history stays, and can bring it back.</p>
        <Button onClick={onCancel}>Keep it</Button>
        <Button
          variant="danger"
          loading={remove.isPending}
          onClick={() => remove.mutate({ name: rule.name, baseVersion: version })}
        >
          Remove
        </Button>
      </footer>
    </>
  );
}
