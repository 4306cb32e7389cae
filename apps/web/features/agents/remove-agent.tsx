"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { IconButton } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { useTRPC } from "@/ui/trpc";
import { drafts } from "./drafts";

export function RemoveAgent({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const router = useRouter();
  const [confirming, setConfirming] = useState(false);
  const remove = useMutation(trpc.agents.remove.mutationOptions({ onSuccess: leave }));

  async function leave(): Promise<void> {
    toast.success(`Removed ${name}`);
    await queryClient.invalidateQueries(trpc.agents.list.queryFilter());
    await queryClient.invalidateQueries({ ...trpc.agents.get.queryFilter({ name }), refetchType: "none" });
    drafts.write(name, undefined);
    router.replace("/agents");
  }

  function ask(): void {
    remove.reset();
    setConfirming(true);
  }

  return (
    <>
      <IconButton label="Remove agent" variant="secondary" onClick={ask}>
        <Trash2 />
      </IconButton>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Remove ${name}?`}
        description="Nobody will be able to chat with it. Its past threads stay readable."
        confirmLabel="Remove"
        loading={remove.isPending || remove.isSuccess}
        error={remove.error ? messageOf(remove.error) : undefined}
        onConfirm={() => remove.mutate({ name })}
      />
    </>
  );
}
