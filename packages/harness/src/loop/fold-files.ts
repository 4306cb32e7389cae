import type { EventOf } from "../journal/events";
import type { ThreadState } from "./state";

export function applyToFiles(thread: ThreadState, { runId, changes, undoes }: EventOf<"files.changed">): void {
  if (runId !== null) {
    for (const { path, sha256, folder } of changes) if (folder && sha256) thread.seen.set(path, sha256);
    return;
  }
  const written = undoes ? "restored" : "added";
  for (const { path, sha256 } of changes) thread.uploads.set(path, sha256 === null ? "deleted" : written);
  // Remembered on the call, because the model may be told of the upload before the call is decided.
  for (const { staged } of thread.calls) {
    if (staged) staged.overtaken ??= overtakenAmong(staged.changes, thread);
  }
}

/** The first of these files that a person has changed since the model last heard of the workspace. */
export function overtakenAmong(changes: readonly { path: string }[], { uploads }: ThreadState): string | undefined {
  return changes.find(({ path }) => uploads.has(path))?.path;
}
