import { z } from "zod";
import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { postTo } from "../journal/post";
import { currentOrganisation, organisationInstructions } from "../organisation/lookup";
import { StandingText } from "../organisation/schema";
import { storeOrganisation, withMaskedInstructions } from "../organisation/store";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { currentMask } from "../providers/mask";
import { mayRead } from "../rules/policy";
import { requireStillIn, subjectOf, ThreadRef, visibleThread } from "../threads/lookup";
import { FilePath, unreadable } from "../workspace/place";
import { instructionFiles } from "./files";

const Instructions = z.object({ organisation: z.string(), mine: z.string() });

async function instructionsFor({ service: { db }, person }: Caller): Promise<z.infer<typeof Instructions>> {
  const { instructions: mine } = await db.user.findUniqueOrThrow({ where: { id: person.id } });
  return { organisation: await organisationInstructions(db), mine };
}

export const getInstructions = operation({
  access: "member",
  input: z.void(),
  output: Instructions,
  run: instructionsFor,
});

export const saveMyInstructions = operation({
  access: "member",
  input: z.object({ text: StandingText }),
  output: Instructions,
  async run(caller, { text }) {
    const instructions = (await currentMask(caller.service))(text).text;
    await caller.service.db.user.update({ where: { id: caller.person.id }, data: { instructions } });
    return instructionsFor(caller);
  },
});

export const saveOrganisationInstructions = operation({
  access: "admin",
  input: z.object({ text: StandingText }),
  output: Instructions,
  async run(caller, { text }) {
    const { service, person } = caller;
    await configure(service, async (tx) =>
      storeOrganisation(
        tx,
        person,
        await withMaskedInstructions(service, tx, { ...(await currentOrganisation(tx)), instructions: text }),
      ),
    );
    return instructionsFor(caller);
  },
});

export const acceptInstructions = operation({
  access: "member",
  input: ThreadRef.extend({
    path: FilePath,
    sha256: z.string().nullable().describe("Of the content that you have read. Null accepts that the file is gone."),
  }),
  output: z.object({ path: z.string() }),
  async run(caller, { threadId, path, sha256 }) {
    const { service, person } = caller;
    const thread = await visibleThread(caller, threadId, "join");
    if (!(await mayRead(service, person, thread.agent.name))(path)) throw unreadable(path);
    const file = (await instructionFiles(service, thread.id)).find((found) => found.path === path);
    if (!file)
      throw new ServiceError("not_found", `"${path}" is no AGENTS.md or CLAUDE.md in the root of this workspace.`);
    if (file.current !== sha256)
      throw new ServiceError("conflict", `"${path}" has changed since you read it. Read it again first.`);
    await postTo(service, thread.id, async (tx, post) => {
      await requireStillIn(tx, person, thread);
      post({ type: "instructions.accepted", runId: null, person: person.id, path, sha256 });
      await audit(tx, person, { action: "instructions.accepted", subject: subjectOf(thread), after: { path, sha256 } });
    });
    return { path };
  },
});
