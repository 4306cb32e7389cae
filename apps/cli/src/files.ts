import { randomUUID } from "node:crypto";
import { link, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { errorCode } from "./failure";

export async function readIfPresent(file: string): Promise<string | null> {
  try {
    return await readFile(file, "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  }
}

/** The names in a folder, or none if it is absent or closed to us. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Reads a private file, first creating it with `initial` if it is absent. Racing processes all get the same text. */
export async function readOrCreate(file: string, initial: string): Promise<string> {
  const existing = await readIfPresent(file);
  if (existing !== null) return existing.trim();
  // Linking publishes a complete file or fails, so a crash never leaves half a secret behind.
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${initial}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    await rm(draft);
  }
  return (await readFile(file, "utf8")).trim();
}
