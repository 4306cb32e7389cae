import { randomUUID } from "node:crypto";
import { type FileWrite, prepareCall, type Tool } from "@roundtrip/harness";
import { decodeText, type Workspace, type WorkspaceFile } from "@roundtrip/tools";
import { limits } from "../limits";
import type { Service } from "../platform/service";
import { currentMask } from "../providers/mask";
import { threadWorkspace } from "../workspace/store";
import { type Diff, diffAllowance, diffOf } from "./diff";

export interface ChangedFile {
  kind: "created" | "changed" | "deleted" | "moved";
  path: string;
  /** Where a moved file comes from. */
  from?: string;
  /** Null for a file that only moves. */
  diff: Diff | null;
}

export interface Changes {
  files: ChangedFile[];
  /** Files beyond the limit. */
  leftOut: number;
  /** The call touches files that the viewer may not read, and nothing is shown of those. */
  withheld: boolean;
  /** Why the call would fail, in which case it changes nothing. */
  problem: string | null;
}

interface Trial {
  tool: Tool;
  inputText: string;
  /** What the viewer may read. */
  readable(path: string): boolean;
  /** What the requester may read, and so the tool. */
  withinReach(path: string): boolean;
}

interface Change extends Omit<ChangedFile, "diff"> {
  before?: WorkspaceFile;
  after: FileWrite;
}

const nothing: Changes = { files: [], leftOut: 0, withheld: false, problem: null };

/** Runs a write tool and commits nothing. */
export async function changesOf(service: Service, threadId: string, trial: Trial): Promise<Changes> {
  const { tool, inputText, readable, withinReach } = trial;
  const prepared = await prepareCall(tool, inputText);
  if (!prepared.ok) return { ...nothing, problem: prepared.problem };

  const masked = await currentMask(service);
  const mask = (text: string): string => masked(text).text;
  const signal = AbortSignal.timeout(limits.dryRunMs);
  const reading = (path: string): "allow" | "deny" => (withinReach(path) ? "allow" : "deny");
  const context = { signal, idempotencyKey: randomUUID(), inputText, mask, reading };
  const output = await tool.run(prepared.input, context).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  // Even "text not found" tells something about a file.
  const withheld = (prepared.files ?? []).some(({ path }) => !readable(path));
  if (!output) return { ...nothing, problem: "It took too long to try." };
  if (output.isError)
    return withheld ? { ...nothing, withheld } : { ...nothing, problem: output.summary ?? "It fails." };

  const workspace = threadWorkspace(service, threadId);
  const all = pairUp(output.changes ?? [], await workspace.list());
  const shown = all.filter(({ path, from = path }) => readable(path) && readable(from));
  return {
    files: await withDiffs(shown.slice(0, limits.diffFilesMax), workspace, mask),
    leftOut: Math.max(0, shown.length - limits.diffFilesMax),
    withheld: shown.length < all.length,
    problem: null,
  };
}

/** A deletion, and a write of the same stored content elsewhere, are one move. */
function pairUp(writes: FileWrite[], files: WorkspaceFile[]): Change[] {
  const current = new Map(files.map((file) => [file.path, file]));
  const deleted = new Map(writes.filter(({ sha256 }) => sha256 === null).map((write) => [write.path, write]));
  const sources = new Map<string | null | undefined, string[]>();
  for (const path of [...deleted.keys()].reverse()) {
    const content = current.get(path)?.sha256;
    sources
      .set(content, sources.get(content) ?? [])
      .get(content)
      ?.push(path);
  }
  const written = writes
    .filter(({ sha256 }) => sha256 !== null)
    .map((after): Change => {
      const { path, sha256, content } = after;
      const before = current.get(path);
      const from = content ? undefined : sources.get(sha256)?.pop();
      if (from !== undefined) deleted.delete(from);
      return { kind: from !== undefined ? "moved" : before ? "changed" : "created", path, from, before, after };
    });
  const gone = [...deleted].map(
    ([path, after]): Change => ({ kind: "deleted", path, before: current.get(path), after }),
  );
  return [...written, ...gone];
}

async function withDiffs(
  changes: Change[],
  workspace: Workspace,
  mask: (text: string) => string,
): Promise<ChangedFile[]> {
  const allowance = diffAllowance();
  async function textOf({ path, sha256, bytes, content }: FileWrite): Promise<string | null> {
    if (sha256 === null) return "";
    const text = decodeText(content ?? (await workspace.read({ path, sha256, bytes })));
    // Masked whole, because a secret can span lines.
    return text && mask(text);
  }
  async function compare({ kind, before, after }: Change): Promise<Diff | null> {
    if (kind === "moved" && !before) return null;
    const bytes = (before?.bytes ?? 0) + after.bytes;
    if (bytes > allowance.bytes) return { kind: "tooLarge" };
    allowance.bytes -= bytes;
    const [old, next] = [before ? await textOf(before) : "", await textOf(after)];
    return old === null || next === null ? { kind: "binary" } : diffOf(old, next, allowance);
  }

  const files: ChangedFile[] = [];
  for (const change of changes) {
    files.push({ kind: change.kind, path: change.path, from: change.from, diff: await compare(change) });
  }
  return files;
}
