import { useMutation } from "@tanstack/react-query";
import { Drama } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";

export function StandIn({ approvalId }: { approvalId: string }): ReactNode {
  const play = useMutation(useTRPC().demo.playFinance.mutationOptions());
  const sent = play.isPending || play.isSuccess ? play.variables.decision : null;
  const button = (decision: "approve" | "deny"): ButtonProps => ({
    loading: sent === decision,
    disabled: sent !== null && sent !== decision,
    onClick: () => play.mutate({ approvalId, decision }),
    className: "h-8 @max-md:h-10 @max-md:flex-1",
  });
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2.5 px-3.5 py-3">
      <div className="flex min-w-0 grow basis-64 gap-2">
        <Drama aria-hidden className="mt-0.75 size-3.5 shrink-0 text-text-3" />
        <div>
          <h2 className="font-medium">Demo only: play the finance approver</h2>
          <p className="text-meta text-text-3">
            You cannot approve this yourself. In a team, a colleague would. Here a stand-in does, and is on record as
            one.
          </p>
        </div>
      </div>
      <div className="flex gap-2 @max-md:w-full">
        <Button {...button("deny")}>Deny as finance</Button>
        <Button variant="primary" {...button("approve")}>
          Approve as finance
        </Button>
      </div>
      {play.error && (
        <Notice tone="wrong" className="w-full">
          {messageOf(play.error)}
        </Notice>
      )}
    </div>
  );
}
