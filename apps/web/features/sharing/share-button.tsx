import { Lock, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "@/features/chat/limits";
import type { Thread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { ShareDialog } from "./share-dialog";

export function ShareButton({ thread }: { thread: Thread }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { shares, standing } = thread;
  const isShared = shares.length > 0;
  const unshared = standing.level === "own" ? "Share" : "Private";
  return (
    <>
      <Button
        aria-label={isShared ? summarize(shares) : unshared}
        title={summarize(shares)}
        onClick={() => setIsOpen(true)}
        className="max-sm:px-1.5"
      >
        {isShared ? <Users /> : <Lock />}
        <span className="max-sm:hidden">{isShared ? "Shared" : unshared}</span>
        {isShared && <span className="text-text-3 tabular-nums">{shares.length}</span>}
      </Button>

      {isOpen && <ShareDialog threadId={thread.id} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function summarize(shares: Thread["shares"]): string {
  if (shares.length === 0) return "Not shared. Reviewers and admins can read it.";
  const names = shares.slice(0, limits.shareNamesShownMax).map(({ name }) => name);
  const more = shares.length > names.length ? [`${shares.length - names.length} more`] : [];
  return `Shared with ${new Intl.ListFormat("en").format([...names, ...more])}`;
}
