"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRefresh } from "@/features/budgets/use-refresh";
import { Button, type ButtonProps } from "@/ui/button";
import { cn } from "@/ui/cn";
import { messageOf } from "@/ui/errors";
import { formatDateTime } from "@/ui/format";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { limits } from "./limits";

type Appeal = Outputs["appeals"]["mine"]["items"][number];

interface AskProps extends Pick<ButtonProps, "size" | "variant"> {
  /** Its name. */
  budget: string;
}

/** The reader's latest appeal for a budget, in its current window. */
function useAppeal(budget: string): Appeal | undefined {
  const { data } = useQuery(
    useTRPC().appeals.mine.queryOptions(undefined, {
      refetchInterval: ({ state }) =>
        state.data?.items.some(({ status }) => status === "open") ? limits.pollMs : limits.idlePollMs,
    }),
  );
  return data?.items.find((appeal) => appeal.budget === budget);
}

/** Asks the admins for more of a budget, and then says what came of it. */
export function AskButton({ budget, size = "sm", variant }: AskProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
      <Ask budget={budget} size={size} variant={variant} />
      <AppealState budget={budget} className="text-meta text-text-2" />
    </div>
  );
}

/** The button alone. It stays in place once pressed, and so keeps the keyboard's focus. */
export function Ask({ budget, others = [], size, variant }: AskProps & { others?: string[] }): ReactNode {
  const appeal = useAppeal(budget);
  const make = useMutation(
    useTRPC().appeals.make.mutationOptions({
      onError: (error) => toast.error(messageOf(error)),
      onSettled: useRefresh(),
    }),
  );
  function ask(): void {
    for (const name of [...others, budget]) make.mutate({ budget: name });
  }
  if (appeal?.againAt) return null;
  if (appeal?.status === "open") {
    return (
      <Button size={size} aria-disabled className="cursor-default text-text-2 hover:bg-bg">
        <Check />
        Asked
      </Button>
    );
  }
  return (
    <Button size={size} variant={variant} loading={make.isPending} onClick={ask}>
      Ask for more
    </Button>
  );
}

export function AppealState({ budget, className }: { budget: string; className?: string }): ReactNode {
  const appeal = useAppeal(budget);
  return (
    <p aria-live="polite" className={cn("min-w-0 whitespace-pre-line wrap-anywhere empty:sr-only", className)}>
      {appeal && stateInWords(appeal)}
    </p>
  );
}

function stateInWords({ status, decider, note, amount, againAt }: Appeal): ReactNode {
  if (status === "open") return "The admins have been asked for more.";
  if (status === "granted" && amount !== null) return `${decider} added a top-up when you last asked.`;
  if (status !== "declined") return null;
  return (
    <>
      When you last asked, {decider} declined
      {note ? (
        <>
          : “<bdi>{note}</bdi>”
        </>
      ) : (
        "."
      )}
      {againAt && ` You can ask again from ${formatDateTime(againAt)}.`}
    </>
  );
}
