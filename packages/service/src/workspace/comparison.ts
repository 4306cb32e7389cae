import type { FileWrite } from "@roundtrip/harness";
import { decodeText, textOfDocument } from "@roundtrip/tools";
import { z } from "zod";
import { limits } from "../limits";
import type { Service } from "../platform/service";
import { currentMask } from "../providers/mask";
import { readBlob } from "./blobs";
import { Diff, diffAllowance, diffOf } from "./diff";
import { never } from "./preview";

const Change = z.object({
  kind: z.enum(["created", "changed", "deleted", "moved"]),
  path: z.string(),
  from: z.string().optional().describe("Where a moved file comes from."),
});
export type Change = z.output<typeof Change>;

const ChangedFile = Change.extend({
  diff: Diff.nullable().describe("Null for a file that only moves. A document is compared by its text."),
});
type ChangedFile = z.output<typeof ChangedFile>;

export const Comparison = z.object({
  files: z.array(ChangedFile),
  leftOut: z.int().describe("Files beyond the limit."),
  withheld: z.boolean().describe("There are files that you may not read, and nothing is shown of those."),
});
export type Comparison = z.output<typeof Comparison>;

type Paired = Change & { write: FileWrite };

export async function compare(
  service: Service,
  writes: readonly FileWrite[],
  readable: (path: string) => boolean,
): Promise<Comparison> {
  const all = pairUp(writes);
  const shown = all.filter(({ path, from = path }) => readable(path) && readable(from));
  return {
    files: await withDiffs(service, shown.slice(0, limits.diffFilesMax)),
    leftOut: Math.max(0, shown.length - limits.diffFilesMax),
    withheld: shown.length < all.length,
  };
}

/** A deletion, and a write of the same stored content elsewhere, are one move. */
export function pairUp(writes: readonly FileWrite[]): Paired[] {
  const deleted = new Map(writes.filter(({ sha256 }) => sha256 === null).map((write) => [write.path, write]));
  const sources = new Map<string | null | undefined, string[]>();
  for (const { path, before } of [...deleted.values()].reverse()) {
    const paths = sources.get(before?.sha256) ?? [];
    sources.set(before?.sha256, paths);
    paths.push(path);
  }
  const written = writes
    .filter(({ sha256 }) => sha256 !== null)
    .map((write): Paired => {
      const { path, sha256, content, before } = write;
      const from = content ? undefined : sources.get(sha256)?.pop();
      if (from !== undefined) deleted.delete(from);
      return { kind: from !== undefined ? "moved" : before ? "changed" : "created", path, from, write };
    });
  return [...written, ...[...deleted].map(([path, write]): Paired => ({ kind: "deleted", path, write }))];
}

async function withDiffs(service: Service, changes: Paired[]): Promise<ChangedFile[]> {
  const allowance = diffAllowance();
  const mask = await currentMask(service);

  async function textOf({ sha256, content }: Pick<FileWrite, "sha256" | "content">): Promise<string | null> {
    if (sha256 === null) return "";
    const bytes = content ?? (await readBlob(service, sha256));
    // A web page is compared by its source, so the name is not given.
    const opened = await service.documents.open({ path: "", sha256, load: async () => bytes }, never);
    if (opened.kind === "bytes") return decodeText(bytes);
    return opened.kind === "document" && "parts" in opened.reading ? textOfDocument(opened.reading) : null;
  }
  async function diffFor({ kind, write }: Paired): Promise<Diff | null> {
    const { before } = write;
    if (kind === "moved" && !before) return null;
    const bytes = (before?.bytes ?? 0) + write.bytes;
    if (bytes > allowance.bytes) return { kind: "tooLarge" };
    const [old, next] = [before ? await textOf(before) : "", await textOf(write)];
    // A small document can hold a long text.
    const cost = Math.max(bytes, (old?.length ?? 0) + (next?.length ?? 0));
    if (cost > allowance.bytes) return { kind: "tooLarge" };
    allowance.bytes -= cost;
    // Masked whole, because a secret can span lines.
    return old === null || next === null ? { kind: "binary" } : diffOf(mask(old).text, mask(next).text, allowance);
  }

  const files: ChangedFile[] = [];
  for (const change of changes) {
    files.push({ kind: change.kind, path: change.path, from: change.from, diff: await diffFor(change) });
  }
  return files;
}
