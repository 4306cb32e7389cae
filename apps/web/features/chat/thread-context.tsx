import type { RunView, ThreadView } from "@roundtrip/harness/views";
import { createContext, type ReactNode, use, useEffect, useMemo, useRef } from "react";
import { usePerson } from "@/features/shell/person";
import type { Outputs } from "@/ui/trpc";

export type Thread = Outputs["threads"]["get"];

/** It belongs to a parent run or to a test, so nobody writes in it, shares it or deletes it. */
export function isAttached({ kind }: Pick<Thread, "kind">): boolean {
  return kind !== "chat" && kind !== "fork";
}

/** Who is who in the open thread, and so which buttons to show. The server checks every call for itself. */
interface ThreadRoles {
  threadId: string;
  canWrite: boolean;
  isPinned(message: number): boolean;
  /** As they are by now, for a click. Nothing is drawn again when they change. */
  currentRuns(): readonly RunView[];
  /** Someone other than the reader has written here. */
  showsAuthors: boolean;
  isMe(personId: string | undefined): boolean;
  nameOf(personId: string | undefined): string;
  mayStop(run: Pick<RunView, "person">): boolean;
  /** Resume or retry. */
  mayContinue(run: Pick<RunView, "person">): boolean;
  maySettle(runId: string): boolean;
}

const no = (): boolean => false;
const unnamed = "someone else";
const outside: ThreadRoles = {
  threadId: "",
  canWrite: false,
  isPinned: no,
  currentRuns: () => [],
  showsAuthors: false,
  isMe: no,
  nameOf: () => unnamed,
  mayStop: no,
  mayContinue: no,
  maySettle: no,
};
const Roles = createContext(outside);

interface ThreadProviderProps {
  thread: Thread | undefined;
  view: ThreadView | null;
  children: ReactNode;
}

export function ThreadProvider({ thread, view, children }: ThreadProviderProps): ReactNode {
  const runs = view?.runs ?? [];
  const latestRuns = useRef(runs);
  useEffect(() => {
    latestRuns.current = runs;
  });
  const { id: me, role } = usePerson();
  // Reduced to plain values, so that the whole conversation is not drawn again with each event of a run.
  const ownRunIds = runs.flatMap(({ id, person }) => (person === me ? [id] : [])).join();
  const pins = view?.items.flatMap((item) => (item.kind === "message" && item.pinned ? item.key : [])).join() ?? "";
  const showsAuthors = runs.some(({ person }) => person !== me);

  const roles = useMemo((): ThreadRoles => {
    if (!thread) return outside;
    const isOwner = thread.standing.level === "own";
    const isIn = thread.standing.level !== "read" && !thread.imported;
    const canWrite = isIn && !isAttached(thread);
    return {
      threadId: thread.id,
      canWrite,
      isPinned: (message) => pins.split(",").includes(`${message}`),
      currentRuns: () => latestRuns.current,
      showsAuthors,
      isMe: (personId) => personId === me,
      nameOf: (personId) => thread.authors.find(({ id }) => id === personId)?.email ?? unnamed,
      mayStop: ({ person }) => person === me || isOwner || role === "admin",
      mayContinue: ({ person }) => person === me && canWrite,
      maySettle: (runId) => isIn && (isOwner || ownRunIds.split(",").includes(runId)),
    };
  }, [thread, me, role, ownRunIds, pins, showsAuthors]);
  return <Roles value={roles}>{children}</Roles>;
}

export function useThread(): ThreadRoles {
  return use(Roles);
}
