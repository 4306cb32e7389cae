import type { FileChange } from "../journal";

/** One change for each path: the latest. */
export function mergeChanges(earlier: readonly FileChange[], later: readonly FileChange[]): FileChange[] {
  return [...new Map([...earlier, ...later].map((change) => [change.path, change])).values()];
}
