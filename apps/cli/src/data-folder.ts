import { randomBytes } from "node:crypto";
import { access, constants, mkdir } from "node:fs/promises";
import path from "node:path";
import { errorCode, Failure } from "./failure";
import { readOrCreate } from "./files";

export async function prepareDataFolder(dataDir: string): Promise<void> {
  try {
    await mkdir(path.dirname(dataDir), { recursive: true });
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new Failure(`Cannot write to ${dataDir} (${errorCode(error)}); set ROUNDTRIP_DATA_DIR to a folder you own.`);
  }
}

export function secretFile(dataDir: string): string {
  return path.join(dataDir, "secret");
}

export function randomSecret(): string {
  return randomBytes(32).toString("hex");
}

export async function generatedSecret(dataDir: string): Promise<string> {
  await prepareDataFolder(dataDir);
  const file = secretFile(dataDir);
  const secret = await readOrCreate(file, randomSecret());
  if (!secret) throw new Failure(`${file} is empty; restore it, or delete it and run \`roundtrip secret adopt\`.`);
  return secret;
}
