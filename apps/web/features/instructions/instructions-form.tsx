"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { z } from "zod";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Textarea } from "@/ui/field";
import { formDrafts, useCloseWarning } from "@/ui/form-drafts";
import { Notice } from "@/ui/notice";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";

const wordings = {
  mine: {
    label: "Your instructions",
    placeholder: "I work in accounts payable. Keep answers short, and give amounts in euros.",
  },
  organisation: {
    label: "The organisation's instructions",
    placeholder: "Write British English. Our financial year ends on 31 March.",
  },
};

const drafts = formDrafts("instructions", z.object({ text: z.string() }));

export function InstructionsForm({ whose }: { whose: keyof typeof wordings }): ReactNode {
  const { get, saveMine, saveOrganisation } = useTRPC().instructions;
  const queryClient = useQueryClient();
  const stored = useQuery(get.queryOptions());
  const [typed, setTyped] = useState(() => drafts.read(whose)?.text);
  function edit(text: string | undefined): void {
    setTyped(text);
    drafts.write(whose, text === undefined || text === stored.data?.[whose] ? undefined : { text });
  }
  const save = useMutation(
    (whose === "mine" ? saveMine : saveOrganisation).mutationOptions({
      onSuccess(saved) {
        queryClient.setQueryData(get.queryKey(), saved);
        edit(undefined);
        toast.success("Saved. They apply from the next run.");
      },
    }),
  );
  const isDirty = typed !== undefined && typed !== stored.data?.[whose];
  useCloseWarning(isDirty);

  if (!stored.data)
    return stored.error ? <ErrorState error={stored.error} onRetry={stored.refetch} /> : <Skeleton className="h-24" />;
  const { label, placeholder } = wordings[whose];
  const text = typed ?? stored.data[whose];
  return (
    <div className="flex flex-col gap-3">
      <Textarea
        {...{ "aria-label": label, placeholder }}
        className="field-sizing-content max-h-[60dvh] min-h-24"
        value={text}
        readOnly={save.isPending}
        onChange={(event) => edit(event.target.value)}
      />
      {save.error && <Notice tone="wrong">{messageOf(save.error)}</Notice>}
      <Button className="self-start" disabled={!isDirty} loading={save.isPending} onClick={() => save.mutate({ text })}>
        Save instructions
      </Button>
    </div>
  );
}
