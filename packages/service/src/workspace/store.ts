import { type Workspace, workspaceLimits } from "@roundtrip/tools";
import { ServiceError } from "../platform/errors";
import type { Db, Service } from "../platform/service";
import { readBlob } from "./blobs";

/** The tools' view of a thread's files. */
export function threadWorkspace(service: Service, threadId: string): Workspace {
  const { file } = service.db;
  const select = { path: true, sha256: true, bytes: true } as const;
  return {
    list: () => file.findMany({ where: { threadId }, select }),
    find: (path) => file.findFirst({ where: { threadId, path }, select }),
    read: ({ sha256 }) => readBlob(service, sha256),
  };
}

/** Throws unless a file can be put at `path`: there is room for it, and no name would be both a file and a folder. */
export async function requireRoom(db: Db, threadId: string, path: string): Promise<void> {
  const segments = path.split("/");
  const folders = segments.slice(1).map((_, index) => segments.slice(0, index + 1).join("/"));
  const [found] = await db.$queryRaw<{ others: number; clash: string | null }[]>`
    SELECT count(*)::int AS others,
           min(path) FILTER (WHERE path = ANY(${folders}::text[]) OR starts_with(path, ${`${path}/`})) AS clash
    FROM files WHERE thread_id = ${threadId}::uuid AND path <> ${path}`;
  if (found?.clash) {
    const problem = folders.includes(found.clash)
      ? `"${found.clash}" is a file, not a folder`
      : `"${path}" is a folder`;
    throw new ServiceError("conflict", `${problem}. Choose another name.`);
  }
  if (found && found.others >= workspaceLimits.filesMax) {
    const max = workspaceLimits.filesMax.toLocaleString("en");
    throw new ServiceError("too_large", `A workspace can hold ${max} files. Delete some, or start another thread.`);
  }
}
