"use client";

import { useQuery } from "@tanstack/react-query";
import { BookmarkCheck, Inbox } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { rememberedPath } from "@/ui/paths";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { ApprovalDetail } from "./approval-detail";
import { InboxList } from "./inbox-list";
import { limits } from "./limits";
import { NotifyButton } from "./notify-button";
import { RememberedList } from "./remembered-list";

/** The address holds the view: `approval`, or `remembered`. */
export function ApprovalsScreen(): ReactNode {
  const params = useSearchParams();
  const inbox = useQuery(
    useTRPC().approvals.inbox.queryOptions(undefined, { refetchInterval: limits.pollMs, staleTime: 0 }),
  );
  const waiting = inbox.data?.waiting.rows ?? [];
  const showsRemembered = params.has("remembered");
  const chosen = showsRemembered || Boolean(params.get("approval"));
  const fallback = useHeld(waiting[0]?.id, !chosen);
  const selected = showsRemembered ? undefined : params.get("approval") || fallback;

  return (
    <>
      <div className={cn("flex w-full shrink-0 flex-col bg-subtle md:w-80 md:border-r", chosen && "max-md:hidden")}>
        <header className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4">
          <h1 className="font-semibold">Approvals</h1>
          <NotifyButton />
        </header>
        <div className="min-h-0 flex-1 overflow-y-auto">
          {inbox.data ? (
            <InboxList inbox={inbox.data} selected={selected} chosen={chosen} />
          ) : inbox.isError ? (
            <ErrorState title="The approvals did not load" error={inbox.error} onRetry={inbox.refetch} />
          ) : (
            <ListSkeleton label="Loading approvals" />
          )}
        </div>
        <Button asChild className="m-3 aria-[current]:bg-selected">
          <Link href={rememberedPath} aria-current={showsRemembered ? "page" : undefined}>
            <BookmarkCheck />
            Remembered answers
          </Link>
        </Button>
      </div>
      <div className={cn("flex min-w-0 flex-1", !chosen && "max-md:hidden")}>
        {showsRemembered && <RememberedList />}
        {selected && (
          <ApprovalDetail key={selected} id={selected} next={waiting.find(({ id }) => id !== selected)?.id} />
        )}
        {!chosen && !selected && inbox.data && (
          <EmptyState
            icon={Inbox}
            title="No call to decide"
            description="When a rule asks you or your group to approve a call, it appears here with what led up to it."
            className="flex-1"
          />
        )}
      </div>
    </>
  );
}

/** Keeps the first id, even once it has left the list: another call must never slide under the Approve button. */
function useHeld(first: string | undefined, isNeeded: boolean): string | undefined {
  const [held, setHeld] = useState<string>();
  // A phone shows only the list, and an approval that is loaded is audited as read.
  const current = isNeeded ? (held ?? (first && hasRoomForDetail() ? first : undefined)) : undefined;
  if (current !== held) setHeld(current);
  return current;
}

function hasRoomForDetail(): boolean {
  return window.matchMedia("(min-width: 48rem)").matches;
}
