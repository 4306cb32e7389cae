import { setFlagsFromString } from "node:v8";
import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { limits } from "../limits";
import { PrismaClient } from "./generated/client";

/**
 * Prisma plans each kind of query once, in WebAssembly. V8 takes that burst for hot code and optimises it, which
 * costs a fifth of a start's processor time and is never won back. With this budget, only code that stays hot is.
 */
const wasmTieringBudget = "--wasm-tiering-budget=200000000";

export function openPrisma(pool: pg.Pool): PrismaClient {
  setFlagsFromString(wasmTieringBudget);
  return new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: limits.transactionWaitMs, timeout: limits.transactionMs },
  });
}
