"use client";

import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { CopyButton, copyText } from "@/ui/copy-button";
import { formatCount, formatDateTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { Table } from "@/ui/table";
import { type Invitation, InviteRows, isInvalid, type Row } from "./invite-rows";

interface InviteLinksProps {
  /** Over all rounds of mending the list. */
  invited: Row[];
  latest: Invitation;
  onCopied(): void;
  onMend(): void;
  onDone(): void;
}

export function InviteLinks({ invited, latest, onCopied, onMend, onDone }: InviteLinksProps): ReactNode {
  const links = invited.flatMap(({ person, link }) => (person && link ? [{ email: person.email, ...link }] : []));
  const invalid = latest.rows.filter(isInvalid);
  const [first] = links;

  async function copyAll(): Promise<void> {
    const isCopied = await copyText(links.map(({ email, url }) => `${email}\t${url}`).join("\n"));
    if (isCopied) {
      onCopied();
      toast.success(`Copied ${formatCount(links.length, "link")}, each beside its email address`);
    } else toast.error("The browser refused to copy. Select the table and copy it yourself.");
  }

  const head = (
    <>
      <th>Person</th>
      <th className="w-1/4 sm:w-1/2">Link</th>
      <th className="w-12">
        <span className="sr-only">Copy</span>
      </th>
    </>
  );
  return (
    <div className="flex flex-col gap-4" onCopy={onCopied}>
      <p role="status" className="text-text-2">
        {formatCount(invited.length, "person is", "people are")} invited.{" "}
        {first &&
          `Send each their own link, which works once, until ${formatDateTime(first.expiresAt)}. Copy the links now: they are not shown again.`}
        {!latest.passwords && "They get their role and groups when they first use single sign-on, and need no link."}
      </p>
      {first && (
        <Table label="Invitation links" head={head} className="max-h-72">
          {links.map(({ email, url }) => (
            <tr key={email}>
              <td className="truncate">{email}</td>
              <td className="select-all truncate font-mono text-meta text-text-3">{url}</td>
              <td>
                <CopyButton
                  text={url}
                  onCopied={onCopied}
                  label={`Copy the link for ${email}`}
                  className="-my-0.5 flex"
                />
              </td>
            </tr>
          ))}
        </Table>
      )}
      {invalid.length > 0 && (
        <>
          <Notice tone="waiting" action={<Button onClick={onMend}>Fix the list</Button>}>
            {formatCount(invalid.length, "entry was", "entries were")} left out.
          </Notice>
          <InviteRows label="Left out" rows={invalid} />
        </>
      )}
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Done</Button>
        {first && (
          <Button autoFocus variant="primary" onClick={copyAll}>
            <Copy />
            Copy all links
          </Button>
        )}
      </div>
    </div>
  );
}
