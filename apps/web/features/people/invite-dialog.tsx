"use client";

import { type ReactNode, useState } from "react";
import { ConfirmDialog, Dialog } from "@/ui/dialog";
import { type Draft, InviteForm } from "./invite-form";
import { InviteLinks } from "./invite-links";
import { type Invitation, isInvited, type Row } from "./invite-rows";

const blank: Draft = { list: "", role: "member", groups: [], renew: false };

/** The list and the links outlive a closed dialog, so that a stray Escape loses neither. Done clears them. */
export function InviteDialog({ open, onClose }: { open: boolean; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState(blank);
  const [latest, setLatest] = useState<Invitation>();
  const [invited, setInvited] = useState<Row[]>([]);
  const [hasUncopied, setHasUncopied] = useState(false);
  const [isConfirming, setIsConfirming] = useState(false);
  const guarded = (leave: () => void) => (): void => (latest && hasUncopied ? setIsConfirming(true) : leave());

  function show(result: Invitation): void {
    const rows = [...invited, ...result.rows.filter(isInvited)];
    setInvited([...new Map(rows.map((row) => [row.person?.email, row])).values()]);
    setLatest(result);
    if (result.rows.some(({ link }) => link)) setHasUncopied(true);
  }

  function finish(): void {
    onClose();
    setDraft(blank);
    setLatest(undefined);
    setInvited([]);
    setHasUncopied(false);
    setIsConfirming(false);
  }

  return (
    <Dialog
      open={open}
      onOpenChange={guarded(onClose)}
      title={latest ? "Invitations" : "Invite people"}
      className="max-w-2xl"
    >
      {latest ? (
        <InviteLinks
          invited={invited}
          latest={latest}
          onMend={() => setLatest(undefined)}
          onCopied={() => setHasUncopied(false)}
          onDone={guarded(finish)}
        />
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
      <ConfirmDialog
        open={isConfirming}
        onOpenChange={setIsConfirming}
        title="Close without copying the links?"
        description="They are not shown again. You would have to make new ones."
        confirmLabel="Discard the links"
        cancelLabel="Back to the links"
        onConfirm={finish}
      />
    </Dialog>
  );
}
