"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { useTRPC, useTRPCClient } from "@/ui/trpc";

export function RetentionForm({ days: stored }: { days: number | null }): ReactNode {
  const [{ retention }, client, queryClient] = [useTRPC(), useTRPCClient(), useQueryClient()];
  const [typed, setTyped] = useState(`${stored ?? ""}`);
  // The service refuses 0 with its own advice, and NaN would travel as null.
  const days = typed.trim() === "" ? undefined : Number(typed) || 0;
  const save = useMutation(
    retention.save.mutationOptions({
      onSuccess(saved) {
        queryClient.setQueryData(retention.get.queryKey(), saved);
        toast.success(
          saved.days ? `Idle threads are erased after ${formatCount(saved.days, "day")}` : "Threads are kept",
        );
      },
    }),
  );
  const count = useMutation({
    mutationFn: async () => (days === undefined ? 0 : (await client.retention.preview.query({ days })).threads),
    onSuccess(threads) {
      if (threads === 0) save.mutate({ days });
    },
  });
  const error = count.error ?? save.error;

  return (
    <>
      <form
        noValidate
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          save.reset();
          count.mutate();
        }}
      >
        <Field
          label="Days without use"
          hint="Leave it empty to keep threads until their owners delete them."
          error={error ? messageOf(error) : undefined}
        >
          <Input
            className="w-32"
            inputMode="numeric"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <Button
          type="submit"
          variant="primary"
          className="self-start"
          disabled={(days ?? null) === stored}
          loading={count.isPending || save.isPending}
        >
          Save
        </Button>
      </form>
      <ConfirmDialog
        open={Boolean(count.data)}
        onOpenChange={count.reset}
        title={`Erase ${formatCount(count.data ?? 0, "thread")}?`}
        description={`That many have not been used for ${formatCount(days ?? 0, "day")}. Erasing starts within a minute, and cannot be undone.`}
        confirmLabel="Save and erase"
        loading={save.isPending}
        error={save.error ? messageOf(save.error) : undefined}
        onConfirm={() => save.mutate({ days })}
      />
    </>
  );
}
