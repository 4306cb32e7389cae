"use client";

import { type ReactNode, useState } from "react";
import { Dialog } from "@/ui/dialog";
import { type Draft, InviteForm } from "./invite-form";
import { InviteLinks } from "./invite-links";
import { type Invitation, isInvited, type Row } from "./invite-rows";

const blank: Draft = { list: "", role: "member", groups: [], renew: false };

/** The list and the links outlive a closed dialog, so that a stray Escape loses neither. Done clears them. */
export function InviteDialog({ open, onClose }: { open: boolean; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState(blank);
  const [latest, setLatest] = useState<Invitation>();
  const [invited, setInvited] = useState<Row[]>([]);

  function show(result: Invitation): void {
    const rows = [...invited, ...result.rows.filter(isInvited)];
    setInvited([...new Map(rows.map((row) => [row.person?.email, row])).values()]);
    setLatest(result);
  }

  function finish(): void {
    onClose();
    setDraft(blank);
    setLatest(undefined);
    setInvited([]);
  }

  return (
    <Dialog open={open} onOpenChange={onClose} title={latest ? "Invitations" : "Invite people"} className="max-w-2xl">
      {latest ? (
        <InviteLinks invited={invited} latest={latest} onMend={() => setLatest(undefined)} onDone={finish} />
      ) : (
        <InviteForm
          draft={draft}
          onChange={setDraft}
          onInvited={show}
          onBack={
            invited.length > 0 ? () => setLatest({ rows: [], passwords: invited.some(({ link }) => link) }) : undefined
          }
        />
      )}
    </Dialog>
  );
}
