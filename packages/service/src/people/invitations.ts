import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { audit } from "../audit/record";
import { asSet, figure, flag, Groups } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { passwordsAllowed } from "../sign-in/passwords";
import { administer } from "./administer";
import { issueLink, Link } from "./links";
import { userByEmail } from "./lookup";
import { type ListEntry, readPastedList } from "./pasted-list";
import { PersonRef, RoleName } from "./schema";

const Request = z.strictObject({
  list: z
    .string("Give the list as text, with an email address on each line.")
    .max(
      limits.inviteListCharsMax,
      `A list can have at most ${figure(limits.inviteListCharsMax)} characters. Paste it in parts.`,
    ),
  role: RoleName.default("member").describe("For everyone whose row names none."),
  groups: Groups.describe("For everyone, besides those in their row."),
  renew: flag("renew").describe("Replace the links of people who were invited earlier, even if those still work."),
  dryRun: flag("dryRun"),
});
type Request = z.output<typeof Request>;

const Row = z.object({
  line: z.number(),
  text: z.string(),
  outcome: z.enum(["new", "renewed", "pending", "exists", "deactivated", "duplicate", "invalid"]),
  problem: z.string().optional(),
  ignored: z.string().optional(),
  person: z.object({ email: z.string(), role: RoleName, groups: z.array(z.string()) }).optional(),
  link: Link.optional(),
});
type Row = z.output<typeof Row>;

/** Invites whom it can and reports every other line. It never changes someone who is here already. */
export const invitePeople = operation({
  access: "admin",
  input: Request,
  output: z.object({ rows: z.array(Row), passwords: z.boolean() }),
  async run(caller, request) {
    const entries = readPastedList(request.list);
    if (entries.length > limits.inviteesMax) {
      const [has, max] = [entries.length, limits.inviteesMax].map(figure);
      throw new ServiceError("too_large", `The list has ${has} entries, and the limit is ${max}. Paste it in parts.`);
    }
    const { service } = caller;
    const passwords = await passwordsAllowed(service.db);
    if (request.dryRun) return { rows: await plan(service.db, entries, request, passwords), passwords };
    return administer(caller, async (tx) => {
      const rows: Row[] = [];
      for (const row of await plan(tx, entries, request, passwords))
        rows.push(await carryOut(caller, tx, row, passwords));
      return { rows, passwords };
    });
  },
});

async function plan(db: Db, entries: ListEntry[], request: Request, passwords: boolean): Promise<Row[]> {
  const emails = entries.flatMap((entry) => ("email" in entry ? [entry.email] : []));
  const users = await db.user.findMany({ where: { email: { in: emails } }, include: { link: true } });
  const existing = new Map(users.map((user) => [user.email, user]));
  const seen = new Map<string, Pick<Row, "line" | "person">>();

  return entries.map((entry): Row => {
    const { line, text } = entry;
    if ("problem" in entry) return { line, text, outcome: "invalid", problem: entry.problem };
    const { email, ignored } = entry;
    const person = { email, role: entry.role ?? request.role, groups: asSet([...entry.groups, ...request.groups]) };
    const first = seen.get(email);
    if (first && isDeepStrictEqual(first.person, person)) return { line, text, outcome: "duplicate", person };
    if (first) {
      const problem = `Line ${first.line} has ${email} with another role or other groups, and is the one that counts.`;
      return { line, text, outcome: "invalid", problem };
    }
    seen.set(email, { line, person });

    const user = existing.get(email);
    if (!user) return { line, text, outcome: "new", person, ignored };
    const known = { line, text, person: { email, role: user.role, groups: user.groups } };
    if (user.deactivatedAt) return { ...known, outcome: "deactivated" };
    if (!user.invited) return { ...known, outcome: "exists" };
    // Pasting a list again, with one line mended, must not break the links that have been sent.
    const hasLink = user.link !== null && user.link.expiresAt > new Date();
    return { ...known, outcome: passwords && (request.renew || !hasLink) ? "renewed" : "pending" };
  });
}

async function carryOut({ service, person: admin }: Caller, tx: Db, row: Row, passwords: boolean): Promise<Row> {
  if (!row.person || (row.outcome !== "new" && row.outcome !== "renewed")) return row;
  const { email, ...after } = row.person;
  const isNew = row.outcome === "new";
  const user = isNew ? await tx.user.create({ data: { ...row.person, invited: true } }) : await userByEmail(tx, email);
  if (isNew) await audit(tx, admin, { action: "person.invited", subject: email, after });
  return passwords ? { ...row, link: await issueLink(service, tx, admin, user) } : row;
}

/** Removes someone who never came, such as a mistyped address. Anyone else is deactivated, and stays on record. */
export const withdrawInvitation = operation({
  access: "admin",
  input: PersonRef,
  output: PersonRef,
  run: ({ service, person }, { email }) =>
    administer({ service, person }, async (tx) => {
      const { id, role, groups } = await userByEmail(tx, email);
      const unused = { tokens: { none: {} }, threads: { none: {} }, runs: { none: {} }, remembering: { none: {} } };
      const { count } = await tx.user.deleteMany({ where: { id, invited: true, ...unused } });
      if (count === 0)
        throw new ServiceError("conflict", `${email} has started to use Roundtrip. Deactivate them instead.`);
      await audit(tx, person, { action: "person.removed", subject: email, before: { role, groups } });
      return { email };
    }),
});
