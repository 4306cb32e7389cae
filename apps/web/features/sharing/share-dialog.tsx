import { useQuery } from "@tanstack/react-query";
import { Hand, type LucideIcon, ShieldCheck, User, Users, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Thread } from "@/features/chat/thread-context";
import { usePerson } from "@/features/shell/person";
import { Button, IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { threadPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { LevelSelect, levelWords } from "./level-select";
import { ShareForm } from "./share-form";
import { type Share, useShareChange } from "./use-share-change";

/** The owner changes who may see the thread here. Everyone else reads the same list, and admins can remove from it. */
export function ShareDialog({ threadId, onClose }: { threadId: string; onClose(): void }): ReactNode {
  const query = useQuery({ ...useTRPC().threads.get.queryOptions({ threadId }), staleTime: 0 });
  const thread = query.data;
  const isGuest = thread && thread.standing.level !== "own";
  return (
    <Dialog open onOpenChange={onClose} title={isGuest ? "Who can see this thread" : "Share this thread"}>
      {query.isPending && <ListSkeleton label="Loading the shares" className="px-0" />}
      {query.isLoadingError && <ErrorState error={query.error} onRetry={query.refetch} />}
      {thread && (
        <div className="flex flex-col gap-4">
          <Notice>
            Sharing discloses the whole journal, past and future: every message, tool call and result, the requests to
            the model, and the files. That includes whatever was fetched with {isGuest ? "anyone's" : "your"}{" "}
            permissions.
          </Notice>
          {!isGuest && <ShareForm thread={thread} />}
          <Access thread={thread} />
          <div className="flex items-center gap-2 border-t pt-4">
            <CopyButton text={window.location.origin + threadPath(threadId)} label="Copy link" />
            <p className="flex-1 text-meta text-text-3">Copy the link. It gives nobody access by itself.</p>
            <Button onClick={onClose}>Done</Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}

function Access({ thread }: { thread: Thread }): ReactNode {
  const change = useShareChange(thread.id);
  const isOwner = thread.standing.level === "own";
  const isAdmin = usePerson().role === "admin";

  const controls = (share: Share): ReactNode => (
    <>
      {isOwner ? (
        <LevelSelect
          label={`What ${share.name} can do`}
          value={share.level}
          onChange={(level) => change.mutate({ level, to: [share] })}
        />
      ) : (
        levelWords[share.level]
      )}
      <IconButton
        label={`Stop sharing with ${share.name}`}
        onClick={() => change.isPending || change.mutate({ remove: share })}
      >
        <X />
      </IconButton>
    </>
  );

  return (
    <section className="flex flex-col gap-1.5">
      <h3 className="font-medium">Who has access</h3>
      {change.error && <Notice tone="wrong">{messageOf(change.error)}</Notice>}
      <ul aria-label="Who has access" aria-busy={change.isPending}>
        <Row icon={User} name={thread.owner}>
          Owner
        </Row>
        {thread.shares.map((share) => (
          <Row
            key={`${share.kind} ${share.name}`}
            icon={share.kind === "group" ? Users : User}
            name={share.kind === "group" ? `Everyone in ${share.name}` : share.name}
          >
            {isOwner || isAdmin ? controls(share) : levelWords[share.level]}
          </Row>
        ))}
        <Row icon={ShieldCheck} name="Reviewers and admins">
          Can read every thread
        </Row>
        <Row icon={Hand} name="Approvers">
          See what led to a call they decide
        </Row>
      </ul>
      {isOwner && thread.shares.some(({ level }) => level === "join") && (
        <p className="text-meta text-text-3">
          When someone can no longer join, their unfinished runs here are stopped.
        </p>
      )}
    </section>
  );
}

function Row({ icon: Icon, name, children }: { icon: LucideIcon; name: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex min-h-10 items-center gap-2.5">
      <span className="grid size-6 shrink-0 place-items-center rounded-full border bg-subtle text-text-3">
        <Icon aria-hidden className="size-3" />
      </span>
      <span className="min-w-0 flex-1 wrap-anywhere">{name}</span>
      <div className="flex shrink-0 items-center gap-1 text-text-3">{children}</div>
    </li>
  );
}
