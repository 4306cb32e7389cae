import { PassThrough, Readable } from "node:stream";
import { fileWrite, isInside, isSavedResult, parsePath } from "@roundtrip/tools";
import { ZipFile } from "yazl";
import { z } from "zod";
import type { DatedFile } from "../folders/versions";
import { ServiceError } from "../platform/errors";
import type { Export } from "../platform/export";
import { guarded, type Stream } from "../platform/guarded";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { readBlob } from "./blobs";
import { FilePath, FileRef, openPlace, PlaceRef, storedFile, type Write } from "./place";
import { never } from "./preview";

export const downloadFiles = operation({
  access: "member",
  input: PlaceRef.extend({ under: FilePath.optional().describe("Only the files in this folder.") }),
  async run(caller, { under, ...ref }): Promise<Export<Uint8Array>> {
    const place = await openPlace(caller, ref, "read");
    const files = (await place.files())
      .filter(({ path }) => place.mayRead(path) && (under ? isInside(path, under) : !isSavedResult(path)))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    if (files.length === 0) throw new ServiceError("not_found", "There are no files to download.");
    await place.auditDownload({ files: files.length, under });
    const content = guarded(
      caller,
      async (now) => void (await openPlace(now, ref, "read")),
      zipOf(caller.service, files),
    );
    const name = (under?.split("/").at(-1) ?? place.name).replace(/[\\/\p{Cc}]/gu, " ");
    return { name: `${name}.zip`, mediaType: "application/zip", text: content };
  },
});

/** Holds one file in memory at a time. */
function zipOf(service: Service, files: readonly DatedFile[]): Stream<Uint8Array> {
  return async function* (signal) {
    const zip = new ZipFile();
    const output = zip.outputStream.pipe(new PassThrough({ signal }));
    zip.on("error", (error) => output.destroy(error));
    for (const { path, sha256, bytes, changedAt } of files) {
      // An archive cannot name a drive, as `c:notes.txt` would seem to.
      zip.addReadStreamLazy(path.replace(/^([a-z]):/i, "$1_"), { size: bytes, mtime: changedAt }, (give) => {
        readBlob(service, sha256).then(
          (content) => give(null, Readable.from([content])),
          (error) => output.destroy(error),
        );
      });
    }
    zip.end();
    yield* output;
  };
}

/** Puts a zip archive's files into a new folder beside it, all or none. It never replaces a file. */
export const unpackFile = operation({
  access: "member",
  input: FileRef,
  output: z.object({ into: z.string(), files: z.int() }),
  async run(caller, ref) {
    const { service } = caller;
    const place = await openPlace(caller, ref, "join");
    const { path, sha256 } = await storedFile(place, ref);
    return service.inTurn("unpacking", async () => {
      const unpacked = await service.documents.run({ kind: "unpack", bytes: await readBlob(service, sha256) }, never);
      if ("problem" in unpacked) throw new ServiceError("invalid_input", `"${path}" ${unpacked.problem}`);
      if (unpacked.members.length === 0) throw new ServiceError("invalid_input", `"${path}" holds no files.`);

      const stem = path.replace(/(?<=[^/])\.[^./]*$/, "");
      const into = freeName(stem, await place.files());
      // An archive of one folder that is named like itself would otherwise give `invoices/invoices`.
      const top = stem.slice(stem.lastIndexOf("/") + 1);
      const skipped = unpacked.members.every((member) => isInside(member.path, top)) ? top.length + 1 : 0;
      const writes = unpacked.members.map((member): Write => {
        const parsed = parsePath(`${into}/${member.path.slice(skipped)}`);
        if (!parsed.ok) throw new ServiceError("invalid_input", `"${path}" cannot be unpacked here. ${parsed.problem}`);
        return { ...fileWrite(parsed.path, member.content), replaces: null };
      });
      await place.change(writes);
      return { into, files: writes.length };
    });
  },
});

function freeName(stem: string, files: readonly { path: string }[]): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem} (${count})`;
    if (!files.some(({ path }) => path === name || isInside(path, name))) return name;
  }
}
