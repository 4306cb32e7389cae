import { schemaState } from "@roundtrip/service";
import { withAnySecret, withBareDatabase } from "../backend";
import { oneLine } from "../client/terminal";
import type { Context } from "../context";
import { secretFile } from "../data-folder";
import { hasDatabase } from "../database";
import { about, type Finding } from "../doctor/finding";
import { examineFirstStart, examineMachine } from "../doctor/machine";
import { examineRequests, examineService } from "../doctor/service";
import { Exit, errorMessage } from "../failure";
import { readIfPresent } from "../files";

export interface DoctorOptions {
  verify: boolean;
}

/** It creates and migrates nothing, and contacts no provider or connector. */
export async function doctor(context: Context, options: DoctorOptions): Promise<void> {
  const findings = await examineMachine(context.config);
  if (await hasDatabase(context.config)) {
    const examined = withBareDatabase(context, (url) => examineDatabase(context, url, options));
    findings.push(...(await examined.catch((error: unknown) => [about("Postgres").fail(errorMessage(error))])));
  } else findings.push(await examineFirstStart(context.config));

  const width = Math.max(...findings.map(({ subject }) => subject.length));
  for (const { verdict, subject, text } of findings) {
    console.log(`${verdict.padEnd(4)}  ${oneLine(subject).padEnd(width)}  ${oneLine(text)}`);
  }
  if (findings.some(({ verdict }) => verdict === "fail")) throw new Exit(1);
}

async function examineDatabase(context: Context, url: string, { verify }: DoctorOptions): Promise<Finding[]> {
  const { config, installation, signal } = context;
  const state = await schemaState(url, installation.migrationsDir);
  if (state !== "current") {
    const text = state === "empty" ? "answers, and is empty" : "holds an older version's data; back it up";
    return [about("Postgres").warn(`${text}. \`roundtrip start\` migrates it`)];
  }
  const file = secretFile(config.dataDir);
  const secret = config.variables.ROUNDTRIP_SECRET ?? (await readIfPresent(file))?.trim();
  if (!secret)
    return [about("Secret").fail(`ROUNDTRIP_SECRET is not set, and ${file} is missing or empty; put one back`)];
  const variables = { ...config.variables, DATABASE_URL: url, ROUNDTRIP_SECRET: secret, ROUNDTRIP_LOG_LEVEL: "silent" };
  return withAnySecret(variables, async (service) => [
    ...(await examineService(service)),
    ...(verify ? [await examineRequests(service, signal)] : []),
  ]);
}
