"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Fact } from "@/ui/facts";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { RetentionForm } from "./retention-form";

export function RetentionScreen(): ReactNode {
  const stored = useQuery(useTRPC().retention.get.queryOptions());
  if (stored.isPending) return <ListSkeleton label="Loading the retention" className="flex-1" />;
  if (stored.isError) return <ErrorState error={stored.error} onRetry={stored.refetch} className="flex-1" />;
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
        <div>
          <h1 className="font-semibold text-heading">Retention</h1>
          <p className="text-text-3">Threads that nobody has used for a time can be erased, for good.</p>
        </div>
        <RetentionForm key={stored.data.days} days={stored.data.days} />
        <dl className="divide-y rounded-lg border">
          <Fact term="Erased">The thread's messages, requests, files, comments and subagents.</Fact>
          <Fact term="Kept">Its forks, saved tests and charges, files in folders, and the audit log.</Fact>
          <Fact term="One person">
            To erase all that is theirs, deactivate them under{" "}
            <Link className="underline" href="/admin/people">
              People
            </Link>
            , and choose Erase.
          </Fact>
        </dl>
      </div>
    </div>
  );
}
