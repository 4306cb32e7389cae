"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Textarea } from "@/ui/field";
import { Checkbox } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { GroupsInput } from "@/ui/groups-input";
import { limits } from "@/ui/limits";
import { Notice } from "@/ui/notice";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { type Invitation, InviteRows, isInvalid, isInvited } from "./invite-rows";
import { type Role, RoleField } from "./roles";
import { useRefresh } from "./use-refresh";

export interface Draft {
  list: string;
  role: Role;
  groups: string[];
  renew: boolean;
}

interface InviteFormProps {
  draft: Draft;
  onChange(draft: Draft): void;
  onInvited(result: Invitation): void;
  /** To the links of an earlier round. */
  onBack?(): void;
}

/** What inviting would do, as of a pause in the typing. */
function usePreview(draft: Draft): { preview?: Invitation; error: Error | null; isCurrent: boolean } {
  const client = useTRPCClient();
  const settled = useSettled(JSON.stringify(draft), limits.reviewDelayMs);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["invitation preview", settled],
    queryFn: () => client.people.invite.mutate({ ...(JSON.parse(settled) as Draft), dryRun: true }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { preview: data, error, isCurrent: settled === JSON.stringify(draft) && !isPlaceholderData };
}

export function InviteForm({ draft, onChange, onInvited, onBack }: InviteFormProps): ReactNode {
  const refresh = useRefresh();
  const { preview, error: previewError, isCurrent } = usePreview(draft);
  const invite = useMutation(useTRPC().people.invite.mutationOptions({ onSuccess: onInvited, onSettled: refresh }));
  const rows = preview?.rows ?? [];
  const count = rows.filter(isInvited).length;
  const invalid = rows.filter(isInvalid).length;
  const mayRenew = draft.renew || (preview?.passwords && rows.some(({ outcome }) => outcome === "pending"));
  const error = invite.error ?? previewError;

  function submit(event: FormEvent): void {
    event.preventDefault();
    invite.mutate(draft);
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <Field
        label="Email addresses"
        hint="Paste a list, a mail's recipients or spreadsheet rows. Under a header, the columns Email, Role and Groups are read."
      >
        <Textarea
          autoFocus
          rows={5}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          placeholder={"ada@example.com\nGrace Hopper <grace@example.com>"}
          className="font-mono"
          value={draft.list}
          onChange={({ target }) => onChange({ ...draft, list: target.value })}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <RoleField value={draft.role} onChange={(role) => onChange({ ...draft, role })} />
        <Field label="Groups" optional>
          <GroupsInput value={draft.groups} onChange={(groups) => onChange({ ...draft, groups })} />
        </Field>
      </div>
      {rows.length > 0 && <InviteRows label="Preview" rows={rows} />}
      {mayRenew && (
        <Checkbox
          label="Make new links for those who are already invited"
          hint="Their earlier links stop working."
          checked={draft.renew}
          onChange={(renew) => onChange({ ...draft, renew })}
        />
      )}
      {error && <Notice tone="wrong">{messageOf(error)}</Notice>}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p role="status" className="grow text-text-3">
          {invalid > 0
            ? `${formatCount(invalid, "entry needs", "entries need")} a fix, and will be left out.`
            : "No mail is sent."}
        </p>
        {onBack && <Button onClick={onBack}>Back to the invitations</Button>}
        <Button type="submit" variant="primary" disabled={count === 0 || !isCurrent} loading={invite.isPending}>
          Invite{count > 0 && ` ${formatCount(count, "person", "people")}`}
        </Button>
      </div>
    </form>
  );
}
