import type { EventOf, FileChange } from "@roundtrip/harness";
import { makesDifference, mergeChanges } from "@roundtrip/harness/views";
import { isSavedResult } from "@roundtrip/tools";
import { z } from "zod";
import { readEventsOfType } from "../journal/read";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { RunRef, visibleRun } from "../runs/lookup";
import { ThreadRef, visibleThread } from "../threads/lookup";
import { Comparison, compare, pairUp } from "./comparison";
import { FilePath, type ThreadPlace, threadPlace } from "./place";

/** Whether a file is as a run left it, as it was before the run, or neither. One that is no longer mounted is neither. */
type Fate = "stands" | "undone" | "changedSince";

/** What each run changed in the end, from the first run to the last. Saved results are the harness's own. */
async function changesByRun(db: Db, threadId: string): Promise<Map<string, { at: number; changes: FileChange[] }>> {
  const events = new Map<string, EventOf<"files.changed">[]>();
  for (const event of await readEventsOfType(db, threadId, ["files.changed"])) {
    if (event.runId) events.set(event.runId, [...(events.get(event.runId) ?? []), event]);
  }
  return new Map(
    [...events].map(([runId, ofRun]) => {
      const merged = mergeChanges(
        [],
        ofRun.flatMap(({ changes }) => changes),
      );
      const changes = merged.filter((change) => makesDifference(change) && !isSavedResult(change.path));
      return [runId, { at: ofRun.at(-1)?.at ?? 0, changes }];
    }),
  );
}

async function fatesIn(place: ThreadPlace): Promise<(change: FileChange) => Fate> {
  const current = new Map((await place.files()).map(({ path, sha256 }) => [path, sha256]));
  const mounted = new Set(await place.mounted());
  return ({ path, sha256, before, folder }) => {
    if (folder && !mounted.has(folder)) return "changedSince";
    if (current.get(path) === (sha256 ?? undefined)) return "stands";
    return current.get(path) === before?.sha256 ? "undone" : "changedSince";
  };
}

export const listChanges = operation({
  access: "member",
  input: ThreadRef,
  output: z.object({
    items: z.array(
      z.object({
        runId: z.string(),
        changedAt: z.iso.datetime(),
        files: z.int(),
        firstPaths: z.array(z.string()),
        isUndone: z.boolean(),
      }),
    ),
  }),
  async run(caller, { threadId }) {
    const thread = await visibleThread(caller, threadId, "read");
    const place = await threadPlace(caller, thread);
    const [byRun, fateOf] = await Promise.all([changesByRun(caller.service.db, thread.id), fatesIn(place)]);
    const items = [...byRun].reverse().flatMap(([runId, { at, changes }]) => {
      const readable = changes.filter(({ path }) => place.mayRead(path));
      const paths = pairUp(readable).map(({ path }) => path);
      if (paths.length === 0) return [];
      const isUndone = readable.every((change) => fateOf(change) === "undone");
      const firstPaths = paths.slice(0, limits.filesNamedMax);
      return { runId, changedAt: new Date(at).toISOString(), files: paths.length, firstPaths, isUndone };
    });
    return { items };
  },
});

export const getRunChanges = operation({
  access: "member",
  input: RunRef,
  output: Comparison.extend({
    standing: z.int().describe("How many of the files are still as the run left them."),
    changedSince: z.array(z.string()),
  }),
  async run(caller, { runId }) {
    const { id, thread } = await visibleRun(caller, runId, "read");
    const place = await threadPlace(caller, thread);
    const { changes = [] } = (await changesByRun(caller.service.db, thread.id)).get(id) ?? {};
    const fateOf = await fatesIn(place);
    const pathsThat = (fate: Fate): string[] =>
      changes.filter((change) => place.mayRead(change.path) && fateOf(change) === fate).map(({ path }) => path);
    return {
      ...(await compare(caller.service, changes, place.mayRead)),
      standing: pathsThat("stands").length,
      changedSince: pathsThat("changedSince"),
    };
  },
});

/** Puts back what a run changed, as a change of its own. It never overwrites what has been done to a file since. */
export const undoRun = operation({
  access: "member",
  input: RunRef.extend({
    except: z.array(FilePath).max(limits.undoExceptionsMax).default([]).describe("Files to leave as they are."),
  }),
  output: z.object({ paths: z.array(z.string()) }),
  async run(caller, { runId, except }) {
    const { id, status, thread } = await visibleRun(caller, runId, "join");
    if (status === "queued" || status === "running") {
      throw new ServiceError("conflict", "The run is still working. Stop it, or wait until it has finished.");
    }
    const place = await threadPlace(caller, thread);
    const { changes = [] } = (await changesByRun(caller.service.db, thread.id)).get(id) ?? {};
    if (!changes.every(({ path }) => place.mayRead(path))) {
      throw new ServiceError("forbidden", "The run changed files that are not open to you, so you cannot undo it.");
    }
    const fateOf = await fatesIn(place);
    const spared = new Set(except);
    const open = changes.filter((change) => !spared.has(change.path) && fateOf(change) !== "undone");
    if (open.length === 0) throw new ServiceError("conflict", "None of this run's changes are left to undo.");
    const writes = open.map(({ path, sha256, before }) => ({
      path,
      sha256: null,
      bytes: 0,
      ...before,
      replaces: sha256,
    }));
    await place.change(writes, id);
    return { paths: writes.map(({ path }) => path) };
  },
});
