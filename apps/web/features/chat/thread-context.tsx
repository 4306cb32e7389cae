import type { RunView } from "@roundtrip/harness/views";
import { createContext, type ReactNode, use, useMemo } from "react";
import { usePerson } from "@/features/shell/person";
import type { Outputs } from "@/ui/trpc";

export type Thread = Outputs["threads"]["get"];

/** Who is who in the open thread, and so which buttons to show. The server checks every call for itself. */
interface ThreadRoles {
  canWrite: boolean;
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
  canWrite: false,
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
  runs: readonly RunView[] | undefined;
  children: ReactNode;
}

export function ThreadProvider({ thread, runs = [], children }: ThreadProviderProps): ReactNode {
  const { id: me, role } = usePerson();
  // Reduced to plain values, so that the whole conversation is not drawn again with each event of a run.
  const ownRunIds = runs.flatMap(({ id, person }) => (person === me ? [id] : [])).join();
  const showsAuthors = runs.some(({ person }) => person !== me);

  const roles = useMemo((): ThreadRoles => {
    if (!thread) return outside;
    const isOwner = thread.standing.level === "own";
    const canWrite = thread.standing.level !== "read" && !thread.imported;
    return {
      canWrite,
      showsAuthors,
      isMe: (personId) => personId === me,
      nameOf: (personId) => thread.authors.find(({ id }) => id === personId)?.email ?? unnamed,
      mayStop: ({ person }) => person === me || isOwner || role === "admin",
      mayContinue: ({ person }) => person === me && canWrite,
      maySettle: (runId) => canWrite && (isOwner || ownRunIds.split(",").includes(runId)),
    };
  }, [thread, me, role, ownRunIds, showsAuthors]);
  return <Roles value={roles}>{children}</Roles>;
}

export function useThread(): ThreadRoles {
  return use(Roles);
}
