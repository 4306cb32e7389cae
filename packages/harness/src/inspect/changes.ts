import { diffArrays } from "diff";
import { z } from "zod";
import { limits } from "../limits";
import type { SentBlock, SentRequest } from "./blocks";

const BlockChange = z
  .union([
    z.object({ kind: z.enum(["appended", "inserted"]), after: z.int() }),
    z.object({ kind: z.literal("removed"), before: z.int() }),
    z.object({ kind: z.literal("rewritten"), before: z.int(), after: z.int() }),
  ])
  .describe("`before` and `after` are places among the blocks of each request.");
export type BlockChange = z.output<typeof BlockChange>;

export const Changes = z.object({
  blocks: z.array(BlockChange),
  settings: z.array(z.object({ name: z.string(), before: z.string().nullable(), after: z.string().nullable() })),
  cacheBreak: z
    .object({ at: z.int(), cause: z.enum(["model", "thinking", "block"]) })
    .nullable()
    .describe(
      "The place from which the provider's cache of the earlier request is no use. Null if all of it can be read again.",
    ),
});
export type Changes = z.output<typeof Changes>;

export function changesBetween(before: SentRequest, after: SentRequest): Changes {
  const differing = before.blocks.findIndex((block, index) => !isSame(block, after.blocks[index]));
  const shared = differing < 0 ? before.blocks.length : differing;
  const settings = Object.keys({ ...before.settings, ...after.settings })
    .map((name) => ({ name, before: before.settings[name] ?? null, after: after.settings[name] ?? null }))
    .filter((setting) => setting.before !== setting.after);
  const changed = settings.map(({ name }) => name);

  let cacheBreak: Changes["cacheBreak"] = differing < 0 ? null : { at: differing, cause: "block" };
  const history = after.blocks.findIndex(({ kind }) => kind !== "instructions" && kind !== "tools");
  if (changed.includes("thinking") && history < shared) cacheBreak = { at: history, cause: "thinking" };
  if (changed.includes("model")) cacheBreak = { at: 0, cause: "model" };
  return { blocks: blockChanges(before.blocks, after.blocks, shared), settings, cacheBreak };
}

function isSame(one: SentBlock, other: SentBlock | undefined): boolean {
  return one === other || (isCounterpart(one, other) && one.text === other?.text && one.isError === other.isError);
}

function isCounterpart(one: SentBlock | undefined, other: SentBlock | undefined): boolean {
  return one !== undefined && one.kind === other?.kind && one.callId === other.callId;
}

function blockChanges(before: readonly SentBlock[], after: readonly SentBlock[], shared: number): BlockChange[] {
  const [rest, fresh] = [before.slice(shared), after.slice(shared)];
  const stretches = diffArrays(rest, fresh, { comparator: isSame, maxEditLength: limits.diffEditsMax }) ?? [
    { count: rest.length, removed: true, added: false },
    { count: fresh.length, removed: false, added: true },
  ];

  const changes: BlockChange[] = [];
  /** The blocks that went since the last that stayed. One that comes in their place has rewritten its counterpart. */
  let gone: number[] = [];
  const flush = (): void =>
    void changes.push(...gone.splice(0).map((at) => ({ kind: "removed", before: at }) as const));
  let [was, is] = [shared, shared];
  for (const { count, removed, added } of stretches) {
    if (!removed && !added) flush();
    for (let step = 0; step < count; step++) {
      if (removed) gone.push(was);
      if (added) {
        const earlier = gone.find((at) => isCounterpart(before[at], after[is]));
        gone = gone.filter((at) => at !== earlier);
        const kind = was < before.length ? "inserted" : "appended";
        changes.push(earlier === undefined ? { kind, after: is } : { kind: "rewritten", before: earlier, after: is });
      }
      if (!added) was++;
      if (!removed) is++;
    }
  }
  flush();
  return changes;
}
