import type { Draft } from "@roundtrip/harness";
import { decodeText } from "@roundtrip/tools";
import { readEventsOfType, readInbox } from "../journal/read";
import type { Service } from "../platform/service";
import { readBlob } from "../workspace/blobs";

export interface InstructionFile {
  path: string;
  /** The version that a person last put there or accepted. A tool that changes or deletes the file changes nothing. */
  inForce: string | null;
  /** What the workspace holds now. */
  current: string | null;
}

/** In the workspace's root, in any letter case. */
function isInstructionPath(path: string): boolean {
  return /^(agents|claude)\.md$/i.test(path);
}

export async function instructionFiles({ db }: Service, threadId: string): Promise<InstructionFile[]> {
  // The inbox first: an event that leaves it meanwhile is then read twice, and not missed.
  const waiting = (await readInbox(db, threadId)).map(({ draft }) => draft);
  const events: Draft[] = [
    ...(await readEventsOfType(db, threadId, ["files.changed", "instructions.accepted"])),
    ...waiting,
  ];
  const files = new Map<string, InstructionFile>();
  const update = (path: string, change: Partial<InstructionFile>): void =>
    void files.set(path, { path, inForce: null, current: null, ...files.get(path), ...change });

  for (const event of events) {
    if (event.type === "instructions.accepted") update(event.path, { inForce: event.sha256 });
    if (event.type !== "files.changed") continue;
    // Undoing a run may bring back what an earlier run wrote.
    const isPersons = event.runId === null && !event.undoes;
    for (const { path, sha256 } of event.changes) {
      if (isInstructionPath(path)) update(path, { current: sha256, ...(isPersons && { inForce: sha256 }) });
    }
  }
  return [...files.values()]
    .filter(({ inForce, current }) => inForce || current)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Null if it is no text. */
export async function textOfVersion(service: Service, sha256: string): Promise<string | null> {
  return (
    decodeText(await readBlob(service, sha256))
      ?.replace(/\r\n?/g, "\n")
      .trim() ?? null
  );
}
