import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import path from "node:path";
import { checkRedis, readOutboundSettings, readSettings } from "@roundtrip/service";
import { isWebReady } from "../children";
import { type Config, localUrl } from "../config";
import { errorCode, errorMessage } from "../failure";
import { freeDiskBytesMin } from "../limits";
import { postgresAccount } from "../postgres/account";
import { findInstalled } from "../postgres/programs";
import { tryPort } from "../processes/ports";
import { about, type Finding } from "./finding";

/** What can be told without the database. It throws if a variable is wrong. */
export async function examineMachine(config: Config): Promise<Finding[]> {
  readOutboundSettings(config.variables);
  const standIns = { DATABASE_URL: "postgresql://localhost/postgres", ROUNDTRIP_SECRET: "one that is yet to be read" };
  const { redis } = readSettings({ ...standIns, ...config.variables });
  const findings = [about("Node").ok(process.version), await examineWeb(config)];
  if (config.databaseUrl === undefined) findings.push(await examineDisk(config.dataDir));
  if (redis) {
    const { ok, fail } = about("Redis");
    const answer = checkRedis(redis).then(() => ok("answers"));
    findings.push(await answer.catch((error) => fail(`${errorMessage(error)}; start it, or correct REDIS_URL`)));
  }
  return findings;
}

async function examineWeb(config: Config): Promise<Finding> {
  const { ok, warn, fail } = about("Web");
  const url = localUrl(config);
  try {
    await tryPort(config.host, config.port);
    return warn(`nothing listens at ${url}; run \`roundtrip start\``);
  } catch (error) {
    if (errorCode(error) !== "EADDRINUSE") {
      return fail(`cannot listen at ${url} (${errorCode(error)}); correct PORT or ROUNDTRIP_HOST`);
    }
  }
  if (await isWebReady(url, "first")) return ok(`answers at ${url}`);
  return fail(`${url} is taken, but not by a healthy Roundtrip; see its log, or set PORT to another`);
}

async function examineDisk(dataDir: string): Promise<Finding> {
  const { ok, warn } = about("Data folder");
  let existing = path.join(dataDir, "postgres");
  while (!existsSync(existing)) existing = path.dirname(existing);
  const { bavail, bsize } = await statfs(existing);
  const text = `${dataDir}, with ${((bavail * bsize) / 2 ** 30).toFixed(1)} GB free`;
  return bavail * bsize < freeDiskBytesMin ? warn(`${text}; make room, or set a retention`) : ok(text);
}

export async function examineFirstStart({ variables }: Config): Promise<Finding> {
  const programs = await findInstalled({
    major: null,
    account: await postgresAccount(),
    searchPath: variables.PATH ?? "",
  });
  const how = programs
    ? `with Postgres ${programs.major} from ${programs.bin}`
    : "and will try to fetch Postgres for it";
  return about("Postgres").warn(`no database yet; \`roundtrip start\` creates one, ${how}`);
}
