import type { FileWrite, ToolContext, ToolOutput } from "@roundtrip/harness";
import { limits } from "../limits";
import { isInside } from "../workspace/path";
import {
  folderOf,
  isMountPath,
  type Mount,
  mountsFolder,
  type Workspace,
  type WorkspaceFile,
} from "../workspace/workspace";
import { nameSome } from "./find";
import { refusal } from "./refusal";

/** Adds to each change what it replaces and which folder it is in. If a folder would refuse one, none is made. */
export async function placeChanges(
  output: ToolOutput,
  workspace: Workspace,
  context: ToolContext,
): Promise<ToolOutput> {
  if (!output.changes?.length) return output;
  const added = output.changes.reduce((sum, { content }) => sum + (content?.length ?? 0), 0);
  // Small writes are not worth the question, since a run's requests are limited.
  if (added >= limits.largeFileBytesMin && added > (await workspace.roomBytes())) {
    return refusal(
      "Out of storage",
      "Nothing was changed: this thread has used up its storage. Deleting does not help, because its history keeps " +
        "every version. Tell the person to go on in a new thread.",
    );
  }
  const files = new Map((await workspace.list()).map((file) => [file.path, file]));
  const mounts = output.changes.some(({ path }) => isMountPath(path)) ? await workspace.mounts() : [];

  const changes: FileWrite[] = [];
  for (const { path, sha256, bytes, content } of output.changes) {
    const current = files.get(path);
    const mount = mounts.find((candidate) => isInside(path, candidate.path));
    const refused = isMountPath(path) && (refuseMount(path, mount, mounts) ?? refuseStale(current, context));
    if (refused) return refused;
    const before = current && { sha256: current.sha256, bytes: current.bytes };
    changes.push({ path, sha256, bytes, content, before, folder: folderOf(mount) });
  }
  return { ...output, changes };
}

function refuseMount(path: string, mount: Mount | undefined, mounts: readonly Mount[]): ToolOutput | undefined {
  if (mount?.writable) return undefined;
  const elsewhere = `Write outside "${mountsFolder}" instead, and tell the person.`;
  if (mount)
    return refusal("Read-only folder", `Nothing was changed: "${mount.path}" is mounted read-only. ${elsewhere}`);
  const writable = mounts.filter((other) => other.writable).map((other) => `"${other.path}"`);
  const advice = writable.length > 0 ? `You can write inside ${writable.join(" and ")}.` : elsewhere;
  return refusal("No such folder", `Nothing was changed: "${path}" is in no folder that is mounted here. ${advice}`);
}

function refuseStale(current: WorkspaceFile | undefined, { lastSeen }: ToolContext): ToolOutput | undefined {
  const seen = current && lastSeen?.(current.path);
  if (!seen || seen === current.sha256 || !current.version) return undefined;
  return refusal(
    "A newer version exists",
    `Nothing was changed: "${current.path}" has changed since you read it, and is now at ${current.version}. ` +
      "Call read_file on it, then make your change to that version.",
  );
}

/** Replacing all of a file takes nothing from it, so only a look shows that nobody else's work is lost. */
export function refuseUnread(current: WorkspaceFile | undefined, { lastSeen }: ToolContext): ToolOutput | undefined {
  if (!current?.version || !lastSeen || lastSeen(current.path)) return undefined;
  return refusal(
    "Not read yet",
    `Nothing was changed: "${current.path}" exists, at ${current.version}, and you have not read it. ` +
      "Call read_file on it first, or choose another path.",
  );
}

/**
 * Nobody can tell which files a command has read, so any earlier one may have read these. A file that others have
 * changed since then is therefore not replaced until the model has been told, which this refusal does.
 */
export function refuseUnwarned(
  replaced: readonly WorkspaceFile[],
  { lastSeen, firstUsedAt = Number.POSITIVE_INFINITY }: ToolContext,
): ToolOutput | undefined {
  const newer = replaced.filter(
    ({ path, version, changedAt }) => version && Number(changedAt) > firstUsedAt && !lastSeen?.(path),
  );
  if (newer.length === 0) return undefined;
  const named = nameSome(newer.map(({ path, version }) => `"${path}" (${version})`));
  const advice =
    "Make sure that you start from the present content, and not from a copy made earlier. Then run it again.";
  return {
    ...refusal(
      "A newer version exists",
      `These have been changed by others since your first command: ${named}. ${advice}`,
    ),
    saw: newer.map(({ path, sha256 }) => ({ path, sha256 })),
  };
}
