"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { TokenList } from "@/features/account/token-list";
import { Sheet } from "@/ui/dialog";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { AccessForm } from "./access-form";
import { Deactivation } from "./deactivation";
import { LinkPart } from "./link-part";
import { Ago, Part, Status } from "./parts";

/** Closed while `email` is empty. */
export function PersonSheet({ email, onClose }: { email: string; onClose(): void }): ReactNode {
  return (
    <Sheet open={email !== ""} onOpenChange={onClose} title={email} className="w-[min(30rem,100vw)]">
      <div className="min-h-0 overflow-y-auto px-5">
        {email && <Content key={email} email={email} onRemoved={onClose} />}
      </div>
    </Sheet>
  );
}

function Content({ email, onRemoved }: { email: string; onRemoved(): void }): ReactNode {
  const { data: person, error, isPending, refetch } = useQuery(useTRPC().people.get.queryOptions({ email }));
  if (isPending) return <ListSkeleton label="Loading the person" className="px-0" />;
  if (!person) return <ErrorState title="This person did not load" error={error} onRetry={refetch} />;
  return (
    <>
      <p className="flex items-center gap-2 pb-4 text-text-3">
        <Status person={person} />
        <span aria-hidden>·</span>
        <span>
          {person.lastSignInAt ? (
            <>
              Last signed in <Ago moment={person.lastSignInAt} />
            </>
          ) : (
            "Has never signed in"
          )}
        </span>
      </p>
      <AccessForm person={person} />
      {person.status !== "deactivated" && (
        <>
          <LinkPart person={person} />
          <Part title="API tokens">
            <TokenList email={person.email} />
          </Part>
        </>
      )}
      <Deactivation key={person.status} person={person} onRemoved={onRemoved} />
    </>
  );
}
