import { isForStandIn } from "@roundtrip/demo/names";
import { Link2, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { copyText } from "@/ui/copy-button";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { approvalPath } from "@/ui/paths";
import type { Approval } from "./queries";
import { anyOf } from "./words";

/** Stands where the buttons would, for someone who may not decide. */
export function WaitingBar({ approval }: { approval: Approval }): ReactNode {
  const { id, tool, approvers, deciders, requester } = approval;
  const isOwn = usePerson().id === requester.id;
  const groups = anyOf(approvers);

  if (deciders === 0 && approvers.length > 0 && !isForStandIn(tool, approvers)) {
    return (
      <Notice tone="wrong" className="rounded-none px-3.5 py-2.5">
        Nobody can decide this: it needs someone in {groups} other than {isOwn ? "you" : requester.name}. Ask an admin
        to add a person to {approvers.length > 1 ? "one of these groups" : "the group"}, or to change the rule.
      </Notice>
    );
  }

  async function copyLink(): Promise<void> {
    if (await copyText(new URL(approvalPath(id), window.location.href).href)) toast("Link copied");
    else toast.error("The browser refused to copy. Open Approvals and copy the address.");
  }

  const who = deciders > 0 ? `${formatCount(deciders, "person", "people")} in ${groups}` : `Someone in ${groups}`;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-3.5 py-2.5">
      <p className="flex min-w-0 grow basis-72 gap-2 text-text-2 wrap-anywhere">
        <Lock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-text-3" />
        <span>
          {approvers.length > 0 ? `${who} can decide this.` : `Only ${requester.name} can decide this.`}
          {isOwn && (
            <span className="block text-meta text-text-3">
              They see this run's messages, replies, calls and file changes, but not the rest of the thread.
            </span>
          )}
        </span>
      </p>
      {isOwn && deciders > 0 && (
        <Button onClick={copyLink} className="@max-md:h-10 @max-md:grow">
          <Link2 />
          Copy link
        </Button>
      )}
    </div>
  );
}
