import { posix } from "node:path";
import type { ToolOutput } from "@roundtrip/harness";
import { type Member, textOfDocument } from "../documents/document";
import { formatByName } from "../documents/kinds";
import type { FileToolContext } from "../files/file-tool";
import { filesAt, nameSome, notFound } from "../files/find";
import { refusal } from "../files/refusal";
import { binaryProblem } from "../files/texts";
import { limits } from "../limits";
import { decodeInSlices, encodingOf } from "../text/decode";
import { mapLineSlices } from "../text/slices";
import { megabytes, withLf } from "../text/strings";
import { foldersOf, rootPath } from "../workspace/path";
import { inBatches, type WorkspaceFile } from "../workspace/workspace";
import { type Command, convertedRoot, workspaceRoot } from "./engine";

export interface Copy extends Pick<Command, "files" | "filesBytes" | "folders"> {
  /** The files of the workspace that it holds. */
  copied: WorkspaceFile[];
  /** What the model should know is missing from it. */
  remarks: string[];
}

/** What a command gets to work on. A file that may not be read is in no way part of it. */
export async function copyFor(
  { only, convert = [] }: { only?: string[]; convert?: string[] },
  context: FileToolContext,
): Promise<Copy | ToolOutput> {
  const { workspace, reading } = context;
  const [all, mounts] = await Promise.all([workspace.list(), workspace.mounts()]);
  const isThere = (path: string): boolean =>
    path === rootPath || mounts.some((mount) => mount.path === path) || filesAt(all, path).length > 0;
  const missing = [...(only ?? []), ...convert].find((path) => !isThere(path));
  if (missing !== undefined) return notFound(all, missing);

  const under = (paths: readonly string[]): WorkspaceFile[] => [
    ...new Set(paths.flatMap((path) => filesAt(all, path))),
  ];
  const isOpen = ({ path }: WorkspaceFile): boolean => reading(path) === "allow";
  const copied = under(only ?? [rootPath]).filter(isOpen);
  const withheld = under([...(only ?? [rootPath]), ...convert]).filter((file) => !isOpen(file));
  const remarks =
    withheld.length === 0
      ? []
      : [
          `Left out, because reading them needs an approval: ${nameSome(withheld.map(({ path }) => path))}. Name each in only to ask for it.`,
        ];

  let filesBytes = copied.reduce((sum, { bytes }) => sum + bytes, 0);
  const converted: Member[] = [];
  const problems: string[] = [];
  for (const file of under(convert).filter(isOpen)) {
    if (filesBytes > limits.shellCopyBytesMax) break;
    const result = await converting(file, context);
    if (typeof result === "string") problems.push(`"${file.path}" ${result}`);
    else converted.push(...result);
    if (typeof result !== "string") filesBytes += result.reduce((sum, { content }) => sum + content.length, 0);
  }
  if (filesBytes > limits.shellCopyBytesMax) {
    const advice = `The command did not run, because its files come to more than ${megabytes(limits.shellCopyBytesMax)}. Name those that it needs in only.`;
    return refusal("Too many files to copy", advice);
  }
  if (problems.length > 0) remarks.push(`Not converted: ${nameSome(problems)}`);

  async function* files(): AsyncGenerator<Member[]> {
    for (const batch of inBatches(copied, ({ bytes }) => bytes)) {
      const contents = await workspace.readAll(batch);
      yield contents.map((content, index) => ({ path: `${workspaceRoot}/${batch[index]?.path}`, content }));
    }
    yield* inBatches(converted, ({ content }) => content.length);
  }
  // A command can write into a folder whose files it was not given.
  const folders = new Set([
    ...mounts.map(({ path }) => path),
    ...(only ? all.flatMap(({ path }) => foldersOf(path)) : []),
  ]);
  return {
    files: files(),
    filesBytes,
    folders: [...folders].map((path) => `${workspaceRoot}/${path}`),
    copied,
    remarks,
  };
}

/** The file as UTF-8 with LF line ends, or why that cannot be had. */
async function converting(
  file: WorkspaceFile,
  { workspace, documents, signal }: FileToolContext,
): Promise<Member[] | string> {
  const made = (path: string, text: string): Member => ({
    path: `${convertedRoot}/${path}`,
    content: Buffer.from(text),
  });
  const opened = await documents.open({ ...file, load: () => workspace.read(file) }, signal);
  if (opened.kind === "picture") return "is a picture. Look at it with read_file.";
  if (opened.kind === "bytes") {
    const encoding = encodingOf(opened.bytes);
    if (!encoding) return binaryProblem(opened.bytes, file.path);
    return [made(file.path, await mapLineSlices(await decodeInSlices(opened.bytes, encoding, signal), withLf, signal))];
  }

  const { reading } = opened;
  if ("problem" in reading) return reading.problem;
  const { format, parts } = reading;
  if (parts.length > 0 && parts.every(({ isScan }) => isScan)) return "is scanned. Look at it with read_file.";
  // A sheet's name is whatever its file says, and must not lead anywhere.
  if (format === "xlsx")
    return parts.map(({ name, text }) => made(`${file.path}/${name.replace(/[/\p{Cc}]/gu, "_")}.csv`, text));
  if (format !== "zip") return [made(`${file.path}.txt`, textOfDocument(reading))];
  return parts.map(({ name, text }) =>
    made(posix.join(file.path, formatByName(name) === "text" ? name : `${name}.txt`), text),
  );
}
