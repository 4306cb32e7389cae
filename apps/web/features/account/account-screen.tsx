"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { InstructionsForm } from "@/features/instructions/instructions-form";
import { CredentialList } from "@/features/mcp/credential-list";
import { Part } from "@/features/people/parts";
import { roles } from "@/features/people/roles";
import { Badge } from "@/ui/badge";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { NewToken } from "./new-token";
import { PasswordForm } from "./password-form";
import { TokenList } from "./token-list";

export function AccountScreen(): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().account.get.queryOptions());
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-reading px-4 py-6">
        <h1 className="font-semibold text-title tracking-tight">Account</h1>
        {isPending && <ListSkeleton label="Loading your account" className="px-0" />}
        {data ? (
          <Parts account={data} />
        ) : (
          error && <ErrorState title="Your account did not load" error={error} onRetry={refetch} />
        )}
      </div>
    </div>
  );
}

function Parts({ account }: { account: Outputs["account"]["get"] }): ReactNode {
  const { email, role, groups, hasPassword, passwordsAllowed } = account;
  return (
    <>
      <dl className="grid grid-cols-[5rem_minmax(0,1fr)] gap-y-2 py-5 [&_dt]:text-text-3">
        <dt>Email</dt>
        <dd className="wrap-anywhere">{email}</dd>
        <dt>Role</dt>
        <dd>
          {roles[role].label} <span className="pl-1 text-text-3">{roles[role].may}</span>
        </dd>
        <dt>Groups</dt>
        <dd className="flex flex-wrap gap-1 overflow-hidden">
          {groups.length > 0 ? groups.map((group) => <Badge key={group}>{group}</Badge>) : "None"}
        </dd>
      </dl>
      <Connectors />
      <Part
        title="Instructions"
        hint="Every agent gets them when it works for you. Whoever can read a thread sees them in its requests."
      >
        <InstructionsForm whose="mine" />
      </Part>
      <Part title="Who can read your threads">
        <p className="-mt-2.5 text-text-2">
          Reviewers and admins can read all of your threads, private ones too, with their files. The audit log records
          when they do. Someone who is asked to approve a call sees what led up to it. Anyone else sees a thread only if
          you share it.
        </p>
      </Part>
      {hasPassword && passwordsAllowed ? (
        <Part title="Password" hint="Changing it signs you out everywhere else. Your API tokens keep working.">
          <PasswordForm email={email} />
        </Part>
      ) : (
        <Part
          title="Password"
          hint={
            passwordsAllowed
              ? "You have none. An admin can give you a link to choose one."
              : "Passwords are switched off here. You use single sign-on."
          }
        />
      )}
      <Part title="API tokens" hint="A script with a token acts as you, with your role and permissions.">
        <NewToken />
        <TokenList email={email} />
      </Part>
    </>
  );
}

function Connectors(): ReactNode {
  const { data, error, refetch } = useQuery(useTRPC().credentials.list.queryOptions());
  if (!data?.length)
    return error && <ErrorState title="Your connectors did not load" error={error} onRetry={refetch} />;
  return (
    <Part title="Connectors" hint="Agents reach these as you. Whoever can read a thread sees what they returned.">
      <CredentialList credentials={data} />
    </Part>
  );
}
