import { RunStatus } from "@roundtrip/harness";
import { z } from "zod";
import { auditRead } from "../audit/reads";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import { operation, type Person } from "../platform/operation";
import { likeLiteral } from "../platform/packing";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import { unfinished } from "../runs/lookup";
import { ownKinds } from "./lookup";
import { readsEveryThread, sharesWith } from "./standing";

const Scope = z.enum(["mine", "shared", "all"], "The scope must be mine, shared or all.");
const Position = z.tuple([z.coerce.date(), z.guid()]);

const ListedThread = z.object({
  id: z.string(),
  title: z.string().nullable(),
  agent: z.string(),
  owner: z.string(),
  isShared: z.boolean(),
  activeAt: z.iso.datetime(),
  run: z
    .object({ status: RunStatus, reason: z.string().nullable(), requestCount: z.number() })
    .nullable()
    .describe("The run whose turn it is, or else the latest."),
});

export const listThreads = operation({
  access: "member",
  input: PageInput.extend({
    scope: Scope.default("mine").describe("Yours, those shared with you or, for reviewers and admins, everyone's."),
    search: z.string().max(limits.titleCharsMax).optional().describe("Part of a title, or of another owner's email."),
  }),
  output: pageOf(ListedThread),
  async run(caller, { cursor, limit, scope, search }) {
    const { service, person } = caller;
    const after = readCursor(cursor, Position);
    const where = [
      inScope(person, scope),
      { kind: { in: ownKinds } },
      search ? matching(person, search) : {},
      after ? { OR: [{ activeAt: { lt: after[0] } }, { activeAt: after[0], id: { lt: after[1] } }] } : {},
    ];
    if (scope === "all") await auditRead(caller, { action: "thread.listed", subject: "everyone's threads" });

    const run = { status: true, reason: true, requestCount: true };
    const rows = await service.db.thread.findMany({
      where: { AND: where },
      orderBy: [{ activeAt: "desc" }, { id: "desc" }],
      take: limit + 1,
      include: {
        agent: { select: { name: true } },
        owner: { select: { email: true } },
        shares: { select: { id: true } },
        runs: { orderBy: { ordinal: "desc" }, take: 1, select: run },
      },
    });
    const going = await service.db.run.findMany({
      where: { threadId: { in: rows.map(({ id }) => id) }, ...unfinished },
      orderBy: { ordinal: "desc" },
      select: { threadId: true, ...run },
    });
    const firstGoing = new Map(going.map(({ threadId, ...run }) => [threadId, run]));
    const threads = rows.map(({ id, title, agent, owner, shares, activeAt, runs }) => ({
      id,
      title,
      agent: agent.name,
      owner: owner.email,
      isShared: shares.length > 0,
      activeAt: activeAt.toISOString(),
      run: firstGoing.get(id) ?? runs[0] ?? null,
    }));
    return toPage(threads, limit, ({ activeAt, id }) => [activeAt, id]);
  },
});

function inScope(person: Person, scope: z.infer<typeof Scope>): Prisma.ThreadWhereInput {
  if (scope === "mine") return { ownerId: person.id };
  if (scope === "shared") return { ownerId: { not: person.id }, shares: { some: sharesWith(person) } };
  if (readsEveryThread(person)) return {};
  throw new ServiceError("forbidden", "Only reviewers and admins can list everyone's threads.");
}

function matching(person: Person, search: string): Prisma.ThreadWhereInput {
  const text = { contains: likeLiteral(search), mode: "insensitive" } as const;
  return { OR: [{ title: text }, { owner: { email: text, id: { not: person.id } } }] };
}
