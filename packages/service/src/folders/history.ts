import { z } from "zod";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { cursorAt, PageInput, pageOf, readCursor } from "../platform/paging";
import { FilePath, openPlace, storedFile, VersionNumber } from "../workspace/place";
import { FolderRef } from "./lookup";

const VersionInfo = z.object({
  path: z.string(),
  version: z.int(),
  sha256: z.string().nullable().describe("Null for a deletion."),
  bytes: z.int(),
  isCurrent: z.boolean(),
  author: z.string(),
  runId: z.string().nullable().describe("The run that saved it for its author."),
  savedAt: z.iso.datetime(),
});

export const listVersions = operation({
  access: "member",
  input: FolderRef.extend({ ...PageInput.shape, path: FilePath.optional() }),
  output: pageOf(VersionInfo),
  async run(caller, { folderId, path, cursor, limit }) {
    const { mayRead } = await openPlace(caller, { folderId }, "read");
    const items: z.output<typeof VersionInfo>[] = [];
    let last = readCursor(cursor, z.int32()) ?? undefined;
    // Only the rules know which rows fill a page.
    for (;;) {
      const rows = await caller.service.db.folderVersion.findMany({
        where: { folderId, path, id: { lt: last } },
        orderBy: { id: "desc" },
        take: limits.pageItemsMax,
        omit: { folderId: true },
      });
      for (const { id, savedAt, ...row } of rows) {
        if (mayRead(row.path)) {
          if (items.length === limit) return { items, nextCursor: cursorAt(last) };
          items.push({ ...row, savedAt: savedAt.toISOString() });
        }
        last = id;
      }
      if (rows.length < limits.pageItemsMax) return { items, nextCursor: null };
    }
  },
});

/** Saves an earlier content as the newest version, so that nothing in between is lost. */
export const restoreVersion = operation({
  access: "member",
  input: FolderRef.extend({ path: FilePath, version: VersionNumber }),
  output: z.object({ path: z.string(), sha256: z.string() }),
  async run(caller, ref) {
    const place = await openPlace(caller, ref, "join");
    const { path, sha256, bytes } = await storedFile(place, ref);
    await place.change([{ path, sha256, bytes }]);
    return { path, sha256 };
  },
});
