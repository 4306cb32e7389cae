import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { setPanelState } from "@/features/chat/panel-state";
import { useThread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import type { ContextReport } from "./use-context";

export function Unaccepted({
  threadId,
  file,
}: {
  threadId: string;
  file: ContextReport["unaccepted"][number];
}): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const { canWrite } = useThread();
  const accept = useMutation(
    trpc.instructions.accept.mutationOptions({
      onError: (error) => toast.error(messageOf(error)),
      onSettled: () => queryClient.invalidateQueries(trpc.context.pathFilter()),
    }),
  );
  const actions = (
    <>
      {file.sha256 && (
        <Button size="sm" onClick={() => setPanelState({ file: file.path })}>
          Read it
        </Button>
      )}
      {canWrite && (
        <Button size="sm" loading={accept.isPending} onClick={() => accept.mutate({ threadId, ...file })}>
          Accept
        </Button>
      )}
    </>
  );
  return (
    <Notice tone="waiting" action={actions}>
      A tool {file.sha256 ? "wrote" : "deleted"} {file.path}. That changes the instructions only once a person accepts
      it.
    </Notice>
  );
}
