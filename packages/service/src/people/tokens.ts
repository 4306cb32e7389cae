import { randomBytes } from "node:crypto";
import type pg from "pg";
import { z } from "zod";
import { type Actor, audit } from "../audit/record";
import { name, wholeNumber } from "../config/fields";
import { limits } from "../limits";
import { announceAccessChange } from "../platform/access-changes";
import { batched } from "../platform/batching";
import { sha256 } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { ApiToken } from "../platform/generated/client";
import { operation, type Person, parseInput } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { daysFromNow } from "./days";
import { isUuid, requireActive, userByEmail } from "./lookup";
import { Email } from "./schema";

const NewToken = z.strictObject({
  name: name("A token's name"),
  days: wholeNumber("A token's life in days", limits.tokenDaysMax).default(limits.tokenDaysDefault),
});

const TokenSummary = z.object({
  id: z.string(),
  name: z.string(),
  ending: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  lastUsedAt: z.iso.datetime().nullable(),
});
type TokenSummary = z.output<typeof TokenSummary>;

function summaryOf({ id, name, ending, createdAt, expiresAt, lastUsedAt }: ApiToken): TokenSummary {
  const times = { createdAt: createdAt.toISOString(), expiresAt: expiresAt.toISOString() };
  return { id, name, ending, ...times, lastUsedAt: lastUsedAt?.toISOString() ?? null };
}

/** Expired tokens stay listed, to explain why a script has stopped, until their room is needed. */
async function makeRoom(tx: Db, userId: string): Promise<void> {
  const isFull = async (): Promise<boolean> =>
    (await tx.apiToken.count({ where: { userId } })) >= limits.tokensPerPersonMax;
  if (!(await isFull())) return;
  await tx.apiToken.deleteMany({ where: { userId, expiresAt: { lte: new Date() } } });
  if (!(await isFull())) return;
  const advice = "Revoke one that is no longer used.";
  throw new ServiceError(
    "conflict",
    `A person can have at most ${limits.tokensPerPersonMax} tokens that have not expired. ${advice}`,
  );
}

/** Only its hash is stored, so the token cannot be shown again. */
async function issueToken(
  { db }: Service,
  actor: Actor,
  user: Pick<Person, "id" | "email">,
  { name, days }: z.output<typeof NewToken>,
): Promise<TokenSummary & { token: string }> {
  const token = `rt_${randomBytes(32).toString("base64url")}`;
  const shown = { name, ending: token.slice(-limits.tokenEndingChars), expiresAt: daysFromNow(days) };
  return db.$transaction(async (tx) => {
    await requireActive(tx, user.id);
    await makeRoom(tx, user.id);
    const row = await tx.apiToken.create({ data: { ...shown, userId: user.id, sha256: sha256(token) } });
    await audit(tx, actor, { action: "token.created", subject: user.email, after: shown });
    return { ...summaryOf(row), token };
  });
}

/** For the command line, which may make a token for anyone. */
export async function createToken(
  service: Service,
  email: string,
  { name = "Command line", days }: { name?: string; days?: number } = {},
): Promise<string> {
  const wanted = parseInput(NewToken, { name, days });
  return (await issueToken(service, "command line", await userByEmail(service.db, email), wanted)).token;
}

export const createOwnToken = operation({
  access: "member",
  input: NewToken,
  async run({ service, person }, wanted) {
    // Or a stolen token would outlive both its expiry and its revocation.
    if (!person.signInId) {
      throw new ServiceError("forbidden", "A token cannot make tokens. Sign in, or use roundtrip token create.");
    }
    return issueToken(service, person, person, wanted);
  },
});

export const listTokens = operation({
  access: "member",
  input: z.object({ email: Email.optional().describe("Whose tokens, for an admin. By default, your own.") }),
  output: z.object({ items: z.array(TokenSummary), nextCursor: z.null() }),
  async run({ service: { db }, person }, { email = person.email }) {
    if (email !== person.email && person.role !== "admin") {
      throw new ServiceError("forbidden", "Only an admin can see someone else's tokens.");
    }
    const { id: userId } = await userByEmail(db, email);
    const tokens = await db.apiToken.findMany({ where: { userId }, orderBy: { id: "desc" } });
    return { items: tokens.map(summaryOf), nextCursor: null };
  },
});

export const revokeToken = operation({
  access: "member",
  input: z.object({ tokenId: z.string() }),
  output: z.object({ id: z.string() }),
  async run({ service, person }, { tokenId: id }) {
    const where = person.role === "admin" ? { id } : { id, userId: person.id };
    await service.db.$transaction(async (tx) => {
      const token = isUuid(id) && (await tx.apiToken.findFirst({ where, include: { user: true } }));
      if (!token || (await tx.apiToken.deleteMany({ where })).count === 0) {
        throw new ServiceError("not_found", "There is no such token. It may have been revoked already.");
      }
      const { name, ending, expiresAt, user } = token;
      await audit(tx, person, { action: "token.revoked", subject: user.email, before: { name, ending, expiresAt } });
    });
    await announceAccessChange(service);
    return { id };
  },
});

export async function personByToken({ db, stepPool }: Service, token: string): Promise<Person | null> {
  const now = new Date();
  const found = await findToken(stepPool, Buffer.from(sha256(token)));
  if (!found || found.expiresAt <= now) return null;
  const { id, lastUsedAt, user } = found;
  if (!lastUsedAt || now.getTime() - lastUsedAt.getTime() > limits.tokenUseMs) {
    // Of a burst of requests, one writes and none waits for it.
    await db.$executeRaw`
      UPDATE api_tokens SET last_used_at = now() WHERE id IN (
        SELECT id FROM api_tokens WHERE id = ${id}::uuid FOR UPDATE SKIP LOCKED)`;
  }
  return user;
}

interface FoundToken {
  id: string;
  sha256: Buffer;
  expiresAt: Date;
  lastUsedAt: Date | null;
  user: Person;
}

/** Every call of the API asks this, and every open stream again and again. */
const findToken = batched(async (pool: pg.Pool, hashes: Buffer[]) => {
  const { rows } = await pool.query<FoundToken>({
    name: "tokens",
    text: `SELECT token.id, sha256, expires_at AS "expiresAt", last_used_at AS "lastUsedAt",
                  json_build_object('id', users.id, 'email', email, 'role', role, 'groups', groups) AS user
           FROM api_tokens token JOIN users ON users.id = user_id WHERE sha256 = ANY ($1) AND deactivated_at IS NULL`,
    values: [hashes],
  });
  return hashes.map((hash) => rows.find((row) => row.sha256.equals(hash)));
});
