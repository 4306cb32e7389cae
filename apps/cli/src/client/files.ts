import { access, constants, mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { workspaceLimits } from "@roundtrip/service";
import { errorCode, errorMessage, Failure } from "../failure";
import { uploadsAtOnce } from "../limits";
import { type Api, Refused } from "./api";

/** By its path in the workspace, where each file is on this machine. */
export type Uploads = Map<string, string>;

/** A file goes in under its name, and a folder under its name with all below it that is not hidden. */
export async function findUploads(given: readonly string[]): Promise<Uploads> {
  const uploads: Uploads = new Map();
  async function add(local: string, name: string, isGiven: boolean): Promise<void> {
    const found = await stat(local).catch(cannot("read", local));
    if (found.isDirectory()) {
      for (const entry of await readdir(local, { withFileTypes: true }).catch(cannot("read", local))) {
        // A link could lead out of the folder, or round in a circle.
        if (entry.name.startsWith(".") || entry.isSymbolicLink()) continue;
        await add(path.join(local, entry.name), path.posix.join(name, entry.name), false);
      }
    } else if (found.isFile() || isGiven) {
      if (found.size > workspaceLimits.fileBytesMax)
        throw new Failure(`${local} is over the limit of ${workspaceLimits.fileBytesMax / 2 ** 20} MB.`);
      const other = uploads.get(name) ?? local;
      if (path.resolve(other) !== path.resolve(local))
        throw new Failure(`${other} and ${local} would both be ${name}. Give their folders instead.`);
      uploads.set(name, local);
    }
  }
  for (const local of given) await add(local, path.basename(path.resolve(local)), true);
  return uploads;
}

export async function upload(api: Api, threadId: string, uploads: Uploads, signal: AbortSignal): Promise<void> {
  const queue = uploads.entries();
  async function work(): Promise<void> {
    for (const [name, local] of queue) {
      const bytes = await readFile(local).catch(cannot("read", local));
      await api.send("PUT", addressOf(threadId, name), { bytes, signal }).catch((error: unknown) => {
        throw error instanceof Refused ? new Failure(`${local}: ${error.message}`) : error;
      });
    }
  }
  await Promise.all(Array.from({ length: uploadsAtOnce }, work));
}

/** Before the run, which costs money. */
export async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch(cannot("write", folder));
  await access(folder, constants.W_OK).catch(cannot("write", folder));
}

/** Returns where each was saved. */
export async function download(api: Api, threadId: string, names: Iterable<string>, folder: string): Promise<string[]> {
  const saved: string[] = [];
  for (const name of names) {
    const local = path.join(folder, name);
    if (path.relative(folder, local).split(path.sep)[0] === "..")
      throw new Failure(`${name} would be saved outside ${folder}.`);
    const content = await (await api.send("GET", addressOf(threadId, name))).arrayBuffer();
    await mkdir(path.dirname(local), { recursive: true }).catch(cannot("write", local));
    await writeFile(local, Buffer.from(content)).catch(cannot("write", local));
    saved.push(local);
  }
  return saved;
}

function addressOf(threadId: string, name: string): string {
  return `/threads/${threadId}/files/${name.split("/").map(encodeURIComponent).join("/")}`;
}

function cannot(verb: string, local: string): (error: unknown) => never {
  return (error) => {
    throw new Failure(
      errorCode(error) === "ENOENT" ? `There is no file ${local}.` : `Cannot ${verb} ${local}: ${errorMessage(error)}`,
    );
  };
}
