"use client";

import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { GroupsInput } from "@/ui/groups-input";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import type { Detail } from "./parts";
import { RoleField, roles } from "./roles";
import { useRefresh } from "./use-refresh";

type Access = Pick<Detail, "role" | "groups" | "version">;

export function AccessForm({ person }: { person: Detail }): ReactNode {
  // A draft keeps the version that it began from, however often the person is loaded again meanwhile.
  const [draft, setDraft] = useState<Access>();
  const { role, groups, version } = draft ?? person;
  const refresh = useRefresh();
  const save = useMutation(useTRPC().people.update.mutationOptions({ onSettled: refresh }));
  const isStale = version !== person.version && !save.isPending;
  const isLeavingAdmin = usePerson().id === person.id && role !== "admin";

  function edit(next: Access | undefined): void {
    save.reset();
    setDraft(next);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    function onSuccess(): void {
      setDraft(undefined);
      toast.success(`Saved ${person.email}`);
    }
    save.mutate({ email: person.email, role, groups, version: isStale ? person.version : version }, { onSuccess });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4 border-t py-5">
      <RoleField
        value={role}
        locked={person.isLastAdmin ? "The last active admin stays one. Make someone else an admin first." : undefined}
        onChange={(role) => edit({ role, groups, version })}
      />
      <Field
        label="Groups"
        hint={
          person.hasSingleSignOn
            ? "If single sign-on sets roles or groups, their next sign-in sets them again."
            : "A change applies to their agents' very next call."
        }
      >
        <GroupsInput value={groups} onChange={(groups) => edit({ role, groups, version })} />
      </Field>
      {isLeavingAdmin && <Notice tone="waiting">You will lose the admin pages as soon as you save.</Notice>}
      {isStale && (
        <Notice tone="waiting">
          This person was changed while you were editing, and is now: {roles[person.role].label}, in{" "}
          {person.groups.join(", ") || "no group"}. Your changes are not saved.
        </Notice>
      )}
      {save.error && !isStale && <Notice tone="wrong">{messageOf(save.error)}</Notice>}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" disabled={!draft} loading={save.isPending}>
          {isStale ? "Save mine over it" : "Save"}
        </Button>
        {draft && <Button onClick={() => edit(undefined)}>Discard</Button>}
      </div>
    </form>
  );
}
