import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { createTarPacker, unpackTar } from "modern-tar";
import type { Member } from "../../documents/document";
import { type Aftermath, type Command, workspaceRoot } from "../engine";
import { scriptPath } from "./sandbox";

/** Long ago, so that any write shows in a file's time, however soon it comes. */
const mtime = new Date("2000-01-01T00:00:00Z");

export async function sendFiles({ script, folders, files }: Command, into: Writable): Promise<void> {
  const { readable, controller } = createTarPacker();
  async function add({ path, content }: Member): Promise<void> {
    const writer = controller
      .add({ name: path.slice(1), size: content.length, type: "file", mode: 0o644, mtime })
      .getWriter();
    await writer.write(content);
    await writer.close();
  }
  async function pack(): Promise<void> {
    for (const folder of [workspaceRoot, ...folders]) {
      await controller.add({ name: `${folder.slice(1)}/`, size: 0, type: "directory", mode: 0o755, mtime }).close();
    }
    await add({ path: scriptPath, content: Buffer.from(script) });
    for await (const batch of files) for (const file of batch) await add(file);
    controller.finalize();
  }
  await Promise.all([pack(), pipeline(Readable.fromWeb(readable as ReadableStream), into)]);
}

/** Null unless the supervisor got to its end. */
export async function readAftermath(archive: Uint8Array): Promise<(Aftermath & { status: number }) | null> {
  const entries = await unpackTar(archive, { strict: true }).catch(() => []);
  const members = entries.map(({ header, data }) => ({ path: `/${header.name}`, content: data ?? new Uint8Array() }));
  const [gone, skipped, status] = ["gone", "skipped", "status"].map((name) => {
    const list = members.find(({ path }) => path === `/run/${name}`);
    return list && Buffer.from(list.content).toString();
  });
  if (gone === undefined || skipped === undefined || status === undefined) return null;

  const within = (path: string): string[] =>
    path.startsWith(`${workspaceRoot}/`) ? [path.slice(workspaceRoot.length + 1)] : [];
  const pathsIn = (list: string): string[] => list.split("\0").flatMap((path) => within(`/${path}`));
  const written = members.flatMap(({ path, content }) => within(path).map((inner) => ({ path: inner, content })));
  const present = new Set(written.map(({ path }) => path));
  return {
    status: Number(status),
    written,
    gone: pathsIn(gone).filter((path) => !present.has(path)),
    skipped: pathsIn(skipped),
  };
}
