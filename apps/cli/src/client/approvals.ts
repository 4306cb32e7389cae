import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { taintInWords } from "@roundtrip/harness/journal";
import { indentJson } from "@roundtrip/harness/views";
import type { getApproval, listApprovals } from "@roundtrip/service";
import { runPollMs } from "../limits";
import { type Api, Refused, type ResultOf } from "./api";
import { oneLine, remark } from "./terminal";

type Approval = ResultOf<typeof listApprovals>["items"][number];

type Answer = { decision: "approve" | "deny"; note: string | undefined };

/** Puts to standard input the calls that wait for the token's holder. */
export class Approver {
  private lines: AsyncIterator<string> | undefined;
  /** A read that was begun for a question which has since been decided elsewhere. */
  private nextLine: Promise<IteratorResult<string>> | undefined;

  constructor(
    private readonly api: Api,
    /** Someone is there to answer. */
    public isPresent: boolean,
  ) {}

  async askAbout(runIds: ReadonlySet<string>, signal: AbortSignal): Promise<void> {
    if (!this.isPresent) return;
    for await (const approval of this.api.list<Approval>("/approvals", {}, signal)) {
      const answer = runIds.has(approval.runId) && this.isPresent && (await this.ask(approval, signal));
      if (!answer) continue;
      await this.api.send("POST", `/approvals/${approval.id}`, { json: answer, signal }).catch((error: unknown) => {
        // It was decided elsewhere, or the note is refused and the question comes again.
        if (!(error instanceof Refused && [400, 409].includes(error.status))) throw error;
        remark(error.message);
      });
    }
  }

  private async ask(approval: Approval, signal: AbortSignal): Promise<Answer | null> {
    const { id, tool, inputText, reason, taint, isAddressUnsupplied } = approval;
    remark(
      `\nThe agent asks to call ${oneLine(tool)}${reason ? `. ${oneLine(reason)}` : ""}\n${indentJson(inputText)}`,
    );
    if (taint) remark(`The thread holds untrusted content from ${oneLine(taintInWords(taint, "address"))}.`);
    if (taint && isAddressUnsupplied) remark("No person or page gave this address word for word.");
    for (;;) {
      process.stderr.write("Approve? Answer y or n, then any note for the model: ");
      const line = await this.readWhileOpen(id, signal);
      if (line === null || !process.stdin.isTTY) process.stderr.write("\n");
      if (line === null) return null;
      const [, word, note] = /^\s*(y|yes|n|no)(?:[\s,.:]+(.*))?$/i.exec(line) ?? [];
      if (word) return { decision: /^y/i.test(word) ? "approve" : "deny", note: note?.trim() || undefined };
    }
  }

  /** Null at the end of the input, and once the approval needs no answer. */
  private async readWhileOpen(id: string, signal: AbortSignal): Promise<string | null> {
    // Without a terminal of its own, so that Ctrl-C stays a signal.
    this.lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    this.nextLine ??= this.lines.next();
    for (;;) {
      const line = await Promise.race([this.nextLine, sleep(runPollMs)]);
      if (line) {
        this.nextLine = undefined;
        this.isPresent = !line.done;
        return line.done ? null : line.value;
      }
      const { status } = await this.api.call<typeof getApproval>("GET", `/approvals/${id}`, { signal });
      if (status === "pending") continue;
      process.stderr.write(`(${status} meanwhile)`);
      return null;
    }
  }
}
