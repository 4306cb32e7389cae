import { randomUUID } from "node:crypto";
import { type FileWrite, prepareCall, type Tool } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../limits";
import type { Service } from "../platform/service";
import { currentMask } from "../providers/mask";
import { Comparison, compare } from "../workspace/comparison";
import { workspaceFiles } from "../workspace/store";
import { type ApprovalOfRun, stagedChanges } from "./lookup";

export const Changes = Comparison.extend({
  problem: z.string().nullable().describe("Why the call would fail, in which case it changes nothing."),
});
export type Changes = z.output<typeof Changes>;

interface Trial {
  tool: Tool;
  inputText: string;
  /** What the viewer may read. */
  readable(path: string): boolean;
  /** What the requester may read, and so the tool. */
  withinReach(path: string): boolean;
}

const nothing: Changes = { files: [], leftOut: 0, withheld: false, problem: null };

/** Runs a write tool and commits nothing. */
export async function changesOf(service: Service, trial: Trial): Promise<Changes> {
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
  const changes = output.changes ?? [];
  return shown(service, changes, readable, withheld ? changes.filter(({ content }) => content) : []);
}

/** What a command did to its copy. It could read all that its requester can, and put that into any file it wrote. */
export async function changesOfCommand(
  service: Service,
  approval: ApprovalOfRun,
  { readable, withinReach }: Pick<Trial, "readable" | "withinReach">,
): Promise<Changes> {
  const [changes, files] = await Promise.all([
    stagedChanges(service.db, approval),
    workspaceFiles(service.db, approval.run),
  ]);
  const sawMore = [...files, ...changes.filter(({ before }) => before)].some(
    ({ path }) => withinReach(path) && !readable(path),
  );
  return shown(service, changes, readable, sawMore ? changes.filter(({ sha256 }) => sha256) : []);
}

/** `tainted` are those of the changes that may hold something from a file that the viewer may not read. */
async function shown(
  service: Service,
  changes: readonly FileWrite[],
  readable: Trial["readable"],
  tainted: readonly FileWrite[],
): Promise<Changes> {
  const hidden = new Set(tainted.map(({ path }) => path));
  return { ...(await compare(service, changes, (path) => readable(path) && !hidden.has(path))), problem: null };
}
