import { createHash } from "node:crypto";
import { decodeText, isSavedResult, parsePath, resultsFolder, workspaceLimits } from "@roundtrip/tools";
import { z } from "zod";
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { PageInput, pageLimit, readCursor, toPage } from "../platform/paging";
import { mayRead } from "../rules/policy";
import { auditDisclosure, ThreadRef, type VisibleThread, visibleThread } from "../threads/lookup";
import { saveBlob } from "./blobs";
import { requireRoom, threadWorkspace } from "./store";

const FilePath = z.string().transform((input, context) => {
  const parsed = parsePath(input);
  if (parsed.ok && parsed.path !== "." && !/[\\/]$/.test(input)) return parsed.path;
  context.addIssue(parsed.ok ? "The path must name a file, not a folder." : parsed.problem);
  return z.NEVER;
});

const UploadPath = FilePath.refine(
  (path) => !isSavedResult(path),
  `"${resultsFolder}" is kept for long tool results. Choose another path.`,
);

interface StoredFile {
  thread: VisibleThread;
  sha256: string;
  content: Uint8Array;
}

const FileRef = ThreadRef.extend({ path: FilePath });
const FileInfo = z.object({ path: z.string(), bytes: z.int(), sha256: z.string() });

export const listFiles = operation({
  access: "member",
  input: ThreadRef.extend({
    cursor: PageInput.shape.cursor,
    limit: pageLimit(workspaceLimits.filesMax, limits.pageItemsMax),
  }),
  output: z.object({
    items: z.array(FileInfo.extend({ changedAt: z.iso.datetime() })),
    nextCursor: z.string().nullable(),
    hidden: z.int().describe("How many files, from the cursor on, the rules do not let you read."),
  }),
  async run(caller, { threadId, cursor, limit }) {
    const { agent } = await visibleThread(caller, threadId, "read");
    const isReadable = await mayRead(caller.service, caller.person, agent.name);
    // Every row is read, since only the rules know which of them fill a page. A workspace's size is limited.
    const rows = await caller.service.db.file.findMany({
      where: { threadId, path: { gt: readCursor(cursor, FilePath) ?? undefined } },
      orderBy: { path: "asc" },
      omit: { threadId: true },
    });
    const files = rows
      .filter(({ path }) => isReadable(path))
      .map((row) => ({ ...row, changedAt: row.changedAt.toISOString() }));
    return { ...toPage(files, limit, ({ path }) => path), hidden: rows.length - files.length };
  },
});

export const putFile = operation({
  access: "member",
  input: ThreadRef.extend({ path: UploadPath, content: z.custom<Uint8Array>(ArrayBuffer.isView) }),
  output: FileInfo,
  async run(caller, { path, content, ...ref }) {
    const { id: threadId } = await visibleThread(caller, ref.threadId, "join");
    if (content.length > workspaceLimits.fileBytesMax) {
      throw new ServiceError("too_large", `A file can be at most ${workspaceLimits.fileBytesMax / 2 ** 20} MB.`);
    }
    return caller.service.inTurn(`uploads/${threadId}`, () => upload(caller, threadId, path, content));
  },
});

async function upload(
  { service, person }: Caller,
  threadId: string,
  path: string,
  content: Uint8Array,
): Promise<z.infer<typeof FileInfo>> {
  const file = { path, bytes: content.length, sha256: createHash("sha256").update(content).digest("hex") };
  // The content is saved before the journal is locked, as that can take seconds. So look first, and again under the lock.
  await requireRoom(service.db, threadId, path);
  await saveBlob(service, threadId, file.sha256, content);
  await postTo(service, threadId, async (tx, post) => {
    await requireRoom(tx, threadId, path);
    // Written at once, so that it can be read back while its event still waits in the inbox.
    const row = { ...file, threadId, changedAt: new Date() };
    await tx.file.upsert({ where: { threadId_path: { threadId, path } }, create: row, update: row });
    post({ type: "files.changed", runId: null, person: person.id, changes: [file] });
  });
  return file;
}

export const getFile = operation({
  access: "member",
  input: FileRef,
  async run(caller, ref) {
    const { thread, sha256, content } = await visibleFile(caller, ref);
    await auditDisclosure(caller, thread, "file.downloaded", { path: ref.path, sha256 });
    return { path: ref.path, sha256, content };
  },
});

export const previewFile = operation({
  access: "member",
  input: FileRef,
  async run(caller, ref) {
    const { content } = await visibleFile(caller, ref);
    // A character takes at most four bytes, and so does a byte order mark. One more shows whether the text goes on.
    const whole = decodeText(content, 4 * (limits.previewCharsMax + 2));
    const text = whole?.slice(0, limits.previewCharsMax).toWellFormed() ?? null;
    return { path: ref.path, bytes: content.length, text, cut: (whole?.length ?? 0) > limits.previewCharsMax };
  },
});

export const deleteFile = operation({
  access: "member",
  input: FileRef,
  output: z.object({ path: z.string() }),
  async run(caller, { path, ...ref }) {
    const { id: threadId, agent } = await visibleThread(caller, ref.threadId, "join");
    await requireReadable(caller, agent.name, path);
    await postTo(caller.service, threadId, async (tx, post) => {
      const { count } = await tx.file.deleteMany({ where: { threadId, path } });
      if (count === 0) throw noSuchFile(path);
      post({
        type: "files.changed",
        runId: null,
        person: caller.person.id,
        changes: [{ path, sha256: null, bytes: 0 }],
      });
    });
    return { path };
  },
});

async function visibleFile(caller: Caller, { threadId, path }: z.output<typeof FileRef>): Promise<StoredFile> {
  const thread = await visibleThread(caller, threadId, "read");
  await requireReadable(caller, thread.agent.name, path);
  const workspace = threadWorkspace(caller.service, threadId);
  const file = await workspace.find(path);
  if (!file) throw noSuchFile(path);
  return { thread, sha256: file.sha256, content: await workspace.read(file) };
}

/** The answer is the same whether or not the file exists. */
async function requireReadable({ service, person }: Caller, agent: string, path: string): Promise<void> {
  if ((await mayRead(service, person, agent))(path)) return;
  throw new ServiceError("not_found", `The rules do not let you read "${path}". Ask an admin if you need to.`);
}

function noSuchFile(path: string): ServiceError {
  return new ServiceError("not_found", `The workspace has no file "${path}".`);
}
