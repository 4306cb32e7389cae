import { foldersOf, workspaceLimits } from "@roundtrip/tools";
import { ServiceError } from "../platform/errors";
import type { Db } from "../platform/service";
import type { Holder } from "./blobs";

const filesSql = {
  thread: "SELECT path FROM files WHERE thread_id = $1::uuid",
  folder: "SELECT path FROM folder_versions WHERE folder_id = $1::uuid AND is_current",
};

/** Throws unless the holder's files can be changed so: there is room, and no name would be both a file and a folder. */
export async function requireRoom(
  db: Db,
  { kind, id }: Holder,
  changes: readonly { path: string; sha256: string | null }[],
): Promise<void> {
  const written = new Set(changes.filter(({ sha256 }) => sha256 !== null).map(({ path }) => path));
  if (written.size === 0) return;
  const folders = new Set([...written].flatMap(foldersOf));
  const [found] = await db.$queryRawUnsafe<{ others: number; clash: string | null }[]>(
    `SELECT count(*)::int AS others, min(path) FILTER (WHERE path = ANY($3::text[]) OR path ^@ ANY($4::text[])) AS clash
     FROM (${filesSql[kind]}) AS file WHERE path <> ALL($2::text[])`,
    id,
    changes.map(({ path }) => path),
    [...folders],
    [...written].map((path) => `${path}/`),
  );
  const clash = found?.clash ?? [...written].find((path) => folders.has(path));
  if (clash) {
    const problem = folders.has(clash)
      ? `"${clash}" is a file, not a folder`
      : `"${foldersOf(clash).find((folder) => written.has(folder))}" is a folder`;
    throw new ServiceError("conflict", `${problem}. Choose another name.`);
  }
  if ((found?.others ?? 0) + written.size > workspaceLimits.filesMax) {
    const max = workspaceLimits.filesMax.toLocaleString("en");
    const [place, advice] =
      kind === "thread" ? ["workspace", "start another thread"] : ["folder", "make another folder"];
    throw new ServiceError("too_large", `A ${place} can hold ${max} files. Delete some, or ${advice}.`);
  }
}
