import { RateLimiterPostgres, type RateLimiterRes } from "rate-limiter-flexible";
import { limits } from "../limits";
import { sha256 } from "../platform/crypto";
import { TooFast } from "../platform/errors";
import type { Db, Service } from "../platform/service";

/** So many of something in a fixed window, counted across all processes. */
export interface Allowance {
  key: string;
  max: number;
  seconds: number;
}

function limiterOf({ pool }: Service, { max, seconds }: Allowance): RateLimiterPostgres {
  const store = { storeClient: pool, storeType: "pool", tableName: "rate_limits", tableCreated: true };
  return new RateLimiterPostgres({
    ...store,
    keyPrefix: "",
    clearExpiredByTimeout: false,
    points: max,
    duration: seconds,
  });
}

/** Counts one more, whether or not there is room for it. */
export function spend(service: Service, allowance: Allowance): Promise<RateLimiterRes> {
  return limiterOf(service, allowance).penalty(allowance.key);
}

/** Hashed, because people type their password into the email field. */
function keyOf(text: string): string {
  return Buffer.from(sha256(text)).toString("hex");
}

/**
 * Anyone can use up the two wider allowances, so they do not bind an address from which the person has signed in
 * before. The narrowest is first, so that a guesser whom it has stopped spends no more of the others.
 */
export function signInAllowances(email: string, address: string, isKnown: boolean): Allowance[] {
  const pair = { key: `${keyOf(email)} from ${address}`, ...limits.guesses };
  if (isKnown) return [pair];
  return [
    pair,
    { key: `from ${address}`, ...limits.guessesPerAddress },
    { key: keyOf(email), ...limits.guessesPerEmail },
  ];
}

/** Apart from the others, so that only someone who is signed in as the person can use it up. */
export function currentPasswordAllowance(email: string): Allowance {
  return { key: `${keyOf(email)} signed in`, ...limits.guesses };
}

export function auditAllowance(email: string): Allowance {
  return { key: `audit of ${keyOf(email)}`, ...limits.failuresAudited };
}

/** Counts a guess before it is checked, so that a burst cannot slip past the limit, and takes a right one back. */
export async function guess(
  service: Service,
  allowances: Allowance[],
  check: () => Promise<boolean>,
): Promise<boolean> {
  for (const allowance of allowances) {
    const { consumedPoints, msBeforeNext } = await spend(service, allowance);
    if (consumedPoints > allowance.max) throw tooManyGuesses(msBeforeNext);
  }
  if (!(await check())) return false;
  for (const allowance of allowances) await limiterOf(service, allowance).reward(allowance.key);
  return true;
}

function tooManyGuesses(waitMs: number): TooFast {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const minutes = Math.ceil(seconds / 60);
  return new TooFast(
    `Too many wrong passwords. Try again in ${minutes === 1 ? "a minute" : `${minutes} minutes`}.`,
    seconds,
  );
}

export async function forgetGuesses(db: Db, email: string): Promise<void> {
  await db.rateLimit.deleteMany({ where: { key: { startsWith: keyOf(email) } } });
}

export async function forgetAddresses(db: Db): Promise<void> {
  await db.rateLimit.deleteMany({ where: { key: { startsWith: "from " } } });
}
