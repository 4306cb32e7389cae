import { createInterface } from "node:readline";
import { indentJson } from "@roundtrip/harness/views";
import type { listApprovals } from "@roundtrip/service";
import { type Api, Refused, type ResultOf } from "./api";
import { oneLine, remark } from "./terminal";

type Approval = ResultOf<typeof listApprovals>["items"][number];

/** Puts to standard input the calls that wait for the token's holder. */
export class Approver {
  private lines: AsyncIterator<string> | undefined;
  private isInputOver: boolean;

  constructor(
    private readonly api: Api,
    /** False where standard input held the prompt. */
    hasInput: boolean,
  ) {
    this.isInputOver = !hasInput;
  }

  /** Returns the first that nobody is there to answer. */
  async askAbout(runIds: ReadonlySet<string>, signal: AbortSignal): Promise<Approval | null> {
    for await (const approval of this.api.list<Approval>("/approvals", {}, signal)) {
      if (!runIds.has(approval.runId)) continue;
      const answer = await this.ask(approval);
      signal.throwIfAborted();
      if (!answer) return approval;
      await this.api.send("POST", `/approvals/${approval.id}`, { json: answer, signal }).catch((error: unknown) => {
        // It was decided elsewhere, or the note is refused and the question comes again.
        if (!(error instanceof Refused && [400, 409].includes(error.status))) throw error;
        remark(error.message);
      });
    }
    return null;
  }

  private async ask({ tool, inputText, reason }: Approval): Promise<{ decision: string; note?: string } | null> {
    if (this.isInputOver) return null;
    remark(
      `\nThe agent asks to call ${oneLine(tool)}${reason ? `. ${oneLine(reason)}` : ""}\n${indentJson(inputText)}`,
    );
    // Without a terminal of its own, so that Ctrl-C stays a signal.
    this.lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    for (;;) {
      process.stderr.write("Approve? Answer y or n, then any note for the model: ");
      const { done, value } = await this.lines.next();
      if (done || !process.stdin.isTTY) process.stderr.write("\n");
      if (done) break;
      const [, word, note] = /^\s*(y|yes|n|no)(?:[\s,.:]+(.*))?$/i.exec(value) ?? [];
      if (word) return { decision: /^y/i.test(word) ? "approve" : "deny", note: note?.trim() || undefined };
    }
    this.isInputOver = true;
    return null;
  }
}
