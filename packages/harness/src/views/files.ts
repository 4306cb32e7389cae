import type { FileChange } from "../journal";

/**
 * One change for each path, from its first content to its last. Where someone else changed the file in between, it
 * starts from what they left, so that their work is neither shown as the run's nor undone with it.
 */
export function mergeChanges(earlier: readonly FileChange[], later: readonly FileChange[]): FileChange[] {
  const merged = new Map(earlier.map((change) => [change.path, change]));
  for (const change of later) {
    const prior = merged.get(change.path);
    const followsOn = prior && prior.sha256 === (change.before?.sha256 ?? null);
    merged.set(change.path, followsOn ? { ...change, before: prior.before } : change);
  }
  return [...merged.values()];
}

/** False for a file that ends as it began, such as one that was made and deleted again. */
export function makesDifference({ sha256, before }: FileChange): boolean {
  return sha256 !== (before?.sha256 ?? null);
}
