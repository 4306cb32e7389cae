// Where a thread's untrusted text came from.
import { z } from "zod";
import { limits } from "../limits";

/** A call that brought in text which nobody vouches for. */
export const Source = z.object({
  tool: z.string().describe("The name that rules use, which starts with its connector's."),
  callId: z.string(),
  host: z.string().optional().describe("For a call that fetched a web address."),
  address: z.string().optional().describe("The address that it asked for."),
  via: z
    .enum(["subagent", "parent", "schedule"])
    .optional()
    .describe("The call was made in another thread: a subagent's, the parent's, or that of the schedule's last run."),
});
export type Source = z.infer<typeof Source>;

export const Taint = z.object({
  sources: z.array(Source).describe("Oldest first, one for each tool and address."),
  unnamed: z.int().nonnegative().describe("How many more there were, between the earliest and the latest."),
});
export type Taint = z.infer<typeof Taint>;

/** What marks a result as untrusted. */
export const Untrusted = Taint.extend({
  /** The stretch of its text that outsiders may have written. The rest is the harness's. */
  start: z.int().nonnegative(),
  end: z.int().nonnegative(),
  /** It did not come straight from its sources, but by way of a subagent's answer or a saved file. */
  relayed: z.literal(true).optional(),
  /** The workspace file that holds the whole of a result that was cut. */
  savedAs: z.string().optional(),
});
export type Untrusted = z.infer<typeof Untrusted>;

/** Of too many sources, those in the middle go: no run of harmless pages can then push out the first. */
export function joinTaints(known: Taint | undefined, added: Taint): Taint;
export function joinTaints(known: Taint | undefined, added: Taint | undefined): Taint | undefined;
export function joinTaints(known: Taint | undefined, added: Taint | undefined): Taint | undefined {
  if (!added) return known;
  const sources = [...(known?.sources ?? [])];
  for (const source of added.sources) if (!sources.some((other) => isSame(other, source))) sources.push(source);
  const dropped = sources.splice(limits.taintSourcesMax / 2, sources.length - limits.taintSourcesMax);
  return { sources, unnamed: Math.max(known?.unnamed ?? 0, added.unnamed) + dropped.length };
}

function isSame(a: Source, b: Source): boolean {
  return a.tool === b.tool && a.host === b.host && a.address === b.address;
}

/** The taint as another thread takes it over. */
export function carried({ sources, unnamed }: Taint, via: NonNullable<Source["via"]>): Taint {
  return { sources: sources.map((source) => ({ ...source, via })), unnamed };
}

/** For those who may know which sites were read, but not which pages. */
export function withoutAddresses({ sources, unnamed }: Taint): Taint {
  return joinTaints(undefined, { sources: sources.map(({ address: _address, ...source }) => source), unnamed });
}

/** Such as "example.com (web_fetch), desk.ticket and 2 more", the latest first. */
export function taintInWords({ sources, unnamed }: Taint, by: "host" | "address" = "host"): string {
  const nameOf = ({ tool, host, [by]: place = host }: Source): string => (place ? `${place} (${tool})` : tool);
  const names = [...new Set(sources.map(nameOf).reverse())];
  const shown = names.slice(0, limits.taintSourcesInWordsMax);
  const more = names.length - shown.length + unnamed;
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
