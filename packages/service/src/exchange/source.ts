import { z } from "zod";

/** Where an imported thread came from. */
export const ImportSource = z.object({
  format: z.enum(["roundtrip", "claude-code"]),
  skipped: z.array(z.object({ type: z.string(), count: z.int() })).describe("The records that were passed over."),
});
export type ImportSource = z.infer<typeof ImportSource>;

export function sourceOf({ imported }: { imported: unknown }): ImportSource | null {
  return ImportSource.nullable().parse(imported);
}
