import { z } from "zod";
import { GroupName, Groups, prose } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import { operation } from "../platform/operation";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import { passwordsAllowed } from "../sign-in/passwords";
import { administer } from "./administer";
import { enforceAccess } from "./enforce";
import { notDeactivated, userByEmail } from "./lookup";
import { Active, Email, PersonRef, RoleName } from "./schema";
import { isLastAdmin, storeUser } from "./store";

const Status = z.enum(["invited", "active", "deactivated"], "The status must be invited, active or deactivated.");

const withStatus = {
  invited: { invited: true, ...notDeactivated },
  active: { invited: false, ...notDeactivated },
  deactivated: { deactivatedAt: { not: null } },
} satisfies Record<z.output<typeof Status>, Prisma.UserWhereInput>;

const PersonSummary = z.object({
  id: z.string(),
  email: z.string(),
  role: RoleName,
  groups: z.array(z.string()),
  status: Status,
  version: z.number(),
  lastSignInAt: z.iso.datetime().nullable(),
  linkExpiresAt: z.iso.datetime().nullable().describe("Of their unused invitation or reset link."),
});
type PersonSummary = z.output<typeof PersonSummary>;

function summaryOf(user: Prisma.UserGetPayload<{ include: { link: true } }>): PersonSummary {
  const { id, email, role, groups, version } = user;
  return {
    ...{ id, email, role, groups, version },
    status: user.deactivatedAt ? "deactivated" : user.invited ? "invited" : "active",
    lastSignInAt: user.lastSignInAt?.toISOString() ?? null,
    linkExpiresAt: user.link?.expiresAt.toISOString() ?? null,
  };
}

export const listPeople = operation({
  access: "admin",
  input: PageInput.extend({
    search: prose("A search", limits.emailCharsMax)
      .trim()
      .toLowerCase()
      .normalize("NFC")
      .default("")
      .describe("Part of an email, or a whole group name."),
    role: RoleName.optional(),
    status: Status.optional(),
    group: GroupName.optional(),
  }),
  output: pageOf(PersonSummary).and(z.object({ total: z.number() })),
  async run({ service: { db } }, { search, role, status, group, cursor, limit }) {
    const where: Prisma.UserWhereInput = {
      role,
      erasedAt: null,
      ...(status && withStatus[status]),
      ...(group && { groups: { has: group } }),
      // Prisma hands the text to LIKE as it is.
      OR: [{ email: { contains: search.replace(/[\\%_]/g, "\\$&") } }, { groups: { has: search } }],
    };
    const rest = { ...where, email: { gt: readCursor(cursor, Email) ?? "" } };
    const [users, total] = await Promise.all([
      db.user.findMany({ where: rest, include: { link: true }, orderBy: { email: "asc" }, take: limit + 1 }),
      db.user.count({ where }),
    ]);
    return { ...toPage(users.map(summaryOf), limit, ({ email }) => email), total };
  },
});

const PersonDetail = PersonSummary.extend({
  hasPassword: z.boolean(),
  hasSingleSignOn: z.boolean(),
  passwordsAllowed: z.boolean(),
  isLastAdmin: z.boolean(),
});

async function detailOf(db: Db, email: string): Promise<z.output<typeof PersonDetail>> {
  const { id } = await userByEmail(db, email);
  const user = await db.user.findUniqueOrThrow({ where: { id }, include: { link: true } });
  return {
    ...summaryOf(user),
    hasPassword: user.passwordHash !== null,
    hasSingleSignOn: (await db.identity.count({ where: { userId: id } })) > 0,
    passwordsAllowed: await passwordsAllowed(db),
    isLastAdmin: await isLastAdmin(db, email),
  };
}

export const getPerson = operation({
  access: "admin",
  input: PersonRef,
  output: PersonDetail,
  run: ({ service }, { email }) => detailOf(service.db, email),
});

export const updatePerson = operation({
  access: "admin",
  input: z.strictObject({
    email: Email,
    role: RoleName.optional(),
    groups: Groups.unwrap().optional(),
    active: Active.optional(),
    version: z.number().int().optional().describe("The version that you read. If it is stale, the answer is 409."),
  }),
  output: PersonDetail,
  async run({ service, person }, { email, version, ...change }) {
    const detail = await administer({ service, person }, async (tx) => {
      const stored = await userByEmail(tx, email);
      if (version !== undefined && version !== stored.version) {
        throw new ServiceError(
          "conflict",
          `Someone else has changed ${email} since you looked. Look again, then save.`,
        );
      }
      const { role = stored.role, groups = stored.groups, active } = change;
      if ((role !== "admin" || active === false) && (await isLastAdmin(tx, email))) {
        throw new ServiceError("conflict", `${email} is the last active admin. Make someone else an admin first.`);
      }
      await storeUser(tx, person, { email, role, groups, active });
      return detailOf(tx, email);
    });
    await enforceAccess(service);
    return detail;
  },
});
