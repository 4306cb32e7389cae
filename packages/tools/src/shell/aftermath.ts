import { type FileWrite, secretPlaceholder, type ToolOutput } from "@roundtrip/harness";
import { refusePlaceholder } from "../files/file-tool";
import { refusal } from "../files/refusal";
import { refuseClash, refuseCount } from "../files/room";
import { limits } from "../limits";
import { giveWay } from "../text/slices";
import { megabytes } from "../text/strings";
import { parsePath } from "../workspace/path";
import { fileDeletion, fileWrite, isMountPath, type WorkspaceFile } from "../workspace/workspace";
import type { Aftermath } from "./engine";

interface Scene {
  script: string;
  /** What the command was given, and all that the workspace holds. */
  copied: readonly WorkspaceFile[];
  everything: readonly WorkspaceFile[];
  signal: AbortSignal;
}

/** What a command did to its copy, as changes to the workspace, or why the workspace cannot take them. */
export async function changesAfter({ written, gone }: Aftermath, scene: Scene): Promise<FileWrite[] | ToolOutput> {
  const given = new Map(scene.copied.map((file) => [file.path, file]));
  const existing = new Set(scene.everything.map(({ path }) => path));
  // The thread holds these already, so a file that was only moved or copied need not be stored again.
  const stored = new Set(scene.copied.filter(({ path }) => !isMountPath(path)).map(({ sha256 }) => sha256));
  const writes = new Map<string, FileWrite>();

  for (const { path: raw, content } of written) {
    const named = JSON.stringify(raw);
    const parsed = parsePath(raw);
    if (!parsed.ok || (/[\\\ufffd]/.test(raw) && !given.has(raw))) {
      return refusal(
        "Invalid file name",
        `${named} cannot be a file's name. ${parsed.ok ? "Use UTF-8, and no backslash." : parsed.problem}`,
      );
    }
    const { path } = parsed;
    if (writes.has(path))
      return refusal("Invalid file name", `Two files have the name ${named}, in different Unicode forms.`);
    if (content.length > limits.fileBytesMax) {
      return refusal(
        "Too large",
        `${named} is over the limit of ${megabytes(limits.fileBytesMax)} for a file. Keep such files in /tmp.`,
      );
    }
    if (existing.has(path) && !given.has(path)) {
      return refusal(
        "Path is taken",
        `${named} would replace a file that the command was not given. Choose another path.`,
      );
    }
    if (scene.script.includes(secretPlaceholder)) {
      const refused = refusePlaceholder(Buffer.from(content).toString("latin1"));
      if (refused) return refused;
    }
    if (content.length >= limits.sliceBytes) await giveWay(scene.signal);
    const write = fileWrite(path, content);
    writes.set(path, stored.has(write.sha256) ? { ...write, content: undefined } : write);
  }

  const deleted = new Set(gone.filter((path) => given.has(path) && !writes.has(path)));
  const changed = [...writes.values()].filter(({ path, sha256 }) => given.get(path)?.sha256 !== sha256);
  const staying = scene.everything.filter(({ path }) => !deleted.has(path));
  const added = changed.map(({ path }) => path).filter((path) => !existing.has(path));
  const changes = [...changed, ...[...deleted].map(fileDeletion)].sort((a, b) => (a.path < b.path ? -1 : 1));
  return (
    refuseClash(
      staying,
      changed.map(({ path }) => path),
    ) ??
    refuseCount(staying, added) ??
    changes
  );
}
