"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { RemoveButton } from "@/ui/remove-button";
import { useTRPC } from "@/ui/trpc";
import { drafts } from "./drafts";

export function RemoveAgent({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const router = useRouter();
  const remove = useMutation(trpc.agents.remove.mutationOptions({ onSuccess: leave }));

  async function leave(): Promise<void> {
    toast.success(`Removed ${name}`);
    await queryClient.invalidateQueries(trpc.agents.list.queryFilter());
    await queryClient.invalidateQueries({ ...trpc.agents.get.queryFilter({ name }), refetchType: "none" });
    drafts.write(name, undefined);
    router.replace("/agents");
  }

  return (
    <RemoveButton
      label="Remove agent"
      name={name}
      description="Nobody will be able to chat with it. Its past threads stay readable."
      removal={remove}
    />
  );
}
