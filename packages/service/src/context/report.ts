import { startOf } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { threadDefinition } from "../agents/lookup";
import { instructionFiles } from "../instructions/files";
import { standingInstructions } from "../instructions/standing";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { mayRead } from "../rules/policy";
import { ThreadRef, visibleThread } from "../threads/lookup";
import { openDesk } from "./desk";
import { tokensIn, windowOf } from "./fit";

const ContextReport = z.object({
  tokens: z.int().describe("Like all sizes here, an estimate."),
  windowTokens: z.int().nullable(),
  instructions: z
    .array(
      z.object({
        source: z.enum(["agent", "organisation", "person", "file"]),
        path: z.string().optional(),
        tokens: z.int(),
      }),
    )
    .describe("What a run of yours would be told."),
  toolsTokens: z.int(),
  unaccepted: z
    .array(z.object({ path: z.string(), sha256: z.string().nullable() }))
    .describe("Files of instructions that a tool has written, or with no hash deleted, and that nobody has accepted."),
  parts: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(["message", "added", "note", "summary", "gap", "reply", "result"]),
      start: z.string(),
      tokens: z.int(),
      tools: z.array(z.string()),
      isPinned: z.boolean(),
      edit: z.int().nullable().describe("The edit or compaction that made it so, which can be restored."),
    }),
  ),
  canCompact: z.boolean(),
});

/** What the next request will hold. */
export const getContext = operation({
  access: "member",
  input: ThreadRef,
  output: ContextReport,
  async run(caller, { threadId }) {
    const { service, person } = caller;
    const { db } = service;
    const thread = await visibleThread(caller, threadId, "read");
    const [desk, definition, user, files, isReadable] = await Promise.all([
      openDesk(db, thread),
      threadDefinition(db, thread),
      db.user.findUniqueOrThrow({ where: { id: person.id } }),
      instructionFiles(service, thread.id),
      mayRead(service, person, thread.agent.name),
    ]);
    const window = await windowOf(db, definition);
    const { toolsTokens, parts, canCompact } = desk.outline(window);
    const standing = await standingInstructions(service, thread, user, definition);
    const instructions = standing.map(({ text, ...source }) => ({ ...source, tokens: tokensIn(text) }));
    const unaccepted = thread.parentId
      ? []
      : files.filter(({ path, inForce, current }) => inForce !== current && isReadable(path));
    return {
      tokens: [...instructions, ...parts].reduce((sum, { tokens }) => sum + tokens, toolsTokens),
      ...{ windowTokens: Number.isFinite(window) ? window : null, instructions, toolsTokens, canCompact },
      unaccepted: unaccepted.map(({ path, current }) => ({ path, sha256: current })),
      parts: parts.map(({ text, ...part }) => ({ ...part, start: startOf(text, limits.contextPartPreviewChars) })),
    };
  },
});
