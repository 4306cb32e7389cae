import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import pLimit from "p-limit";
import { limits } from "../limits";

interface Cost {
  N: number;
  r: number;
  p: number;
}

const saltBytes = 16;
const keyBytes = 32;

// Hashes run on the four threads that Node also needs to look up a host or sign in to Postgres. A burst of them would
// keep every new connection waiting, and look like an outage.
const inTurn = pLimit(limits.hashesAtOnceMax);

function stretch(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  return inTurn(derive, password, salt, cost);
}

function derive(password: string, salt: Buffer, { N, r, p }: Cost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Normalised, because keyboards and systems spell the same accented letter in different ways.
    scrypt(password.normalize("NFKC"), salt, keyBytes, { N, r, p, maxmem: 256 * N * r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const cost = limits.passwordCost;
  const salt = randomBytes(saltBytes);
  const key = await stretch(password, salt, cost);
  return ["scrypt", cost.N, cost.r, cost.p, salt.toString("base64url"), key.toString("base64url")].join("$");
}

/** Does the same work when there is no hash, so that the time taken does not tell who has an account. */
export async function verifyPassword(password: string, hash: string | null): Promise<boolean> {
  const [, N, r, p, salt, key] = hash?.split("$") ?? [];
  if (!salt || !key) {
    await hashPassword(password);
    return false;
  }
  const given = await stretch(password, Buffer.from(salt, "base64url"), { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(given, Buffer.from(key, "base64url"));
}
