import { z } from "zod";
import { operation } from "../platform/operation";
import { notDeactivated } from "./lookup";

/** Whom one can name, when sharing a thread or writing a rule. */
export const getDirectory = operation({
  access: "member",
  input: z.void(),
  output: z.object({
    people: z.array(z.object({ id: z.string(), email: z.string() })),
    groups: z.array(z.object({ name: z.string(), members: z.int() })),
  }),
  async run({ service: { db } }) {
    const [people, groups] = await Promise.all([
      db.user.findMany({ where: notDeactivated, select: { id: true, email: true }, orderBy: { email: "asc" } }),
      db.$queryRaw<{ name: string; members: number }[]>`
        SELECT name, count(*)::int AS members FROM users, unnest(groups) name
        WHERE deactivated_at IS NULL GROUP BY name ORDER BY name`,
    ]);
    return { people, groups };
  },
});
