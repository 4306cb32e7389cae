import { fileWrite, workspaceLimits } from "@roundtrip/tools";
import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { PageInput, pageLimit, readCursor, toPage } from "../platform/paging";
import { readBlob } from "./blobs";
import { FilePath, FileRef, openPlace, PlaceRef, StoredRef, storedFile, unreadable } from "./place";

const FileInfo = z.object({ path: z.string(), bytes: z.int(), sha256: z.string() });

const Replaces = z
  .string()
  .regex(/^"?[0-9a-f]{64}"?$/, "Name the file's content by its sha256, in hex.")
  .transform((text) => text.replaceAll('"', ""))
  .optional()
  .describe("The sha256 of the content that you last saw. If the file has changed since, the answer is 409.");

export const listFiles = operation({
  access: "member",
  input: PlaceRef.extend({
    cursor: PageInput.shape.cursor,
    limit: pageLimit(workspaceLimits.filesMax, limits.pageItemsMax),
  }),
  output: z.object({
    items: z.array(FileInfo.extend({ changedAt: z.iso.datetime() })),
    nextCursor: z.string().nullable(),
    hidden: z.int().describe("How many files, from the cursor on, the rules do not let you read."),
  }),
  async run(caller, { cursor, limit, ...ref }) {
    const place = await openPlace(caller, ref, "read");
    const after = readCursor(cursor, FilePath) ?? "";
    // Every row is read, since only the rules know which of them fill a page. A place's size is limited.
    const rows = (await place.files()).filter(({ path }) => path > after).sort((a, b) => (a.path < b.path ? -1 : 1));
    const files = rows
      .filter(({ path }) => place.mayRead(path))
      .map(({ path, sha256, bytes, changedAt }) => ({ path, sha256, bytes, changedAt: changedAt.toISOString() }));
    return { ...toPage(files, limit, ({ path }) => path), hidden: rows.length - files.length };
  },
});

export const putFile = operation({
  access: "member",
  input: FileRef.extend({ content: z.custom<Uint8Array>(ArrayBuffer.isView), replaces: Replaces }),
  output: FileInfo,
  async run(caller, { path, content, replaces, ...ref }) {
    const place = await openPlace(caller, ref, "join");
    if (content.length > workspaceLimits.fileBytesMax) {
      throw new ServiceError("too_large", `A file can be at most ${workspaceLimits.fileBytesMax / 2 ** 20} MB.`);
    }
    // A refusal would tell whether a guess at the content is right.
    if (replaces && !place.mayRead(path)) throw unreadable(path);
    const write = fileWrite(path, content);
    await place.change([{ ...write, replaces }]);
    return { path, bytes: write.bytes, sha256: write.sha256 };
  },
});

export const getFile = operation({
  access: "member",
  input: StoredRef,
  async run(caller, ref) {
    const place = await openPlace(caller, ref, "read");
    const { path, sha256 } = await storedFile(place, ref);
    const content = await readBlob(caller.service, sha256);
    await place.auditDownload({ path, sha256 });
    return { path, sha256, content };
  },
});

export const deleteFile = operation({
  access: "member",
  input: FileRef.extend({ replaces: Replaces }),
  output: z.object({ path: z.string() }),
  async run(caller, { path, replaces, ...ref }) {
    const place = await openPlace(caller, ref, "join");
    if (!place.mayRead(path)) throw unreadable(path);
    await place.change([{ path, sha256: null, bytes: 0, replaces }]);
    return { path };
  },
});
