import type { Db } from "../platform/service";
import { collectBlobs } from "../workspace/blobs";

/** Deletes a folder with every version of its files. Returns how many files it held, or null if it was gone. */
export async function eraseFolder(tx: Db, id: string): Promise<{ files: number } | null> {
  // Waits for whoever is saving into it, so that their claims are among those read next.
  await tx.$executeRaw`SELECT FROM folders WHERE id = ${id}::uuid FOR UPDATE`;
  const blobs = await tx.folderBlob.findMany({ where: { folderId: id }, select: { sha256: true } });
  const files = await tx.folderVersion.count({ where: { folderId: id, isCurrent: true } });
  const { count } = await tx.folder.deleteMany({ where: { id } });
  await collectBlobs(
    tx,
    blobs.map(({ sha256 }) => sha256),
  );
  return count > 0 ? { files } : null;
}
