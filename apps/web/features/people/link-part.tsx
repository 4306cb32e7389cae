"use client";

import { useMutation } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatDateTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { ShownOnce } from "@/ui/shown-once";
import { useTRPC } from "@/ui/trpc";
import { type Detail, isPast, Part } from "./parts";
import { useRefresh } from "./use-refresh";

export function LinkPart({ person }: { person: Detail }): ReactNode {
  const create = useMutation(useTRPC().links.create.mutationOptions({ onSuccess: useRefresh() }));
  const isInvited = person.status === "invited";
  const label = isInvited ? "Invitation link" : "Reset link";
  if (!person.passwordsAllowed) {
    return <Part title="Sign-in" hint="Passwords are switched off, so they use single sign-on and need no link." />;
  }
  return (
    <Part title={isInvited ? "Invitation" : "Password"} hint={create.data ? undefined : hintFor(person)}>
      {create.error && <Notice tone="wrong">{messageOf(create.error)}</Notice>}
      {create.data ? (
        <ShownOnce
          label={label}
          secret={create.data.url}
          hint={`It works once, until ${formatDateTime(create.data.expiresAt)}.`}
        />
      ) : (
        <Button
          className="self-start"
          loading={create.isPending}
          onClick={() => create.mutate({ email: person.email })}
        >
          <Link2 />
          New {label.toLowerCase()}
        </Button>
      )}
    </Part>
  );
}

function hintFor({ linkExpiresAt, hasPassword }: Detail): string {
  if (!linkExpiresAt) {
    return hasPassword
      ? "With a link they choose a new one, which ends their sign-ins."
      : "They have no password. With a link they choose one.";
  }
  const time = formatDateTime(linkExpiresAt);
  return isPast(linkExpiresAt)
    ? `Their link expired on ${time}.`
    : `Their link works until ${time}. A new one replaces it.`;
}
