import { type Frame, textOf, toolOf } from "@roundtrip/harness/journal";
import { oneLine, print, remark } from "./terminal";

/** Tells one run as it goes: the model's text on standard output, and all else on standard error. */
export class Narrator {
  /** How much of the open reply has been printed. */
  private printed = 0;
  private request = 0;
  private isSummary = false;
  private isMidLine = false;
  private readonly tools = new Map<string, string>();

  tell(frame: Frame): void {
    switch (frame.type) {
      case "request.started":
        [this.request, this.printed, this.isSummary] = [frame.request, 0, frame.purpose === "summary"];
        break;
      case "text.delta":
        if (frame.request === this.request && frame.offset <= this.printed)
          this.say(frame.text.slice(this.printed - frame.offset));
        break;
      case "request.replied":
        if (!this.isSummary) this.say(textOf(frame.blocks).slice(this.printed));
        this.request = 0;
        // A reply that was cut off goes on in the next.
        if (frame.stop === "end") this.endLine();
        for (const block of frame.blocks) if (block.type === "call") this.tools.set(block.id, toolOf(block));
        if (frame.promptCut)
          this.note("The model's server seems to have cut the prompt, so the model did not see all of it.");
        break;
      case "request.failed":
        this.request = 0;
        if (frame.retryInMs === undefined) break;
        this.note(`${frame.failure.message} Trying again${frame.fallsBack ? " with the fallback model" : ""}.`);
        break;
      case "call.asked":
        if (frame.approvers?.length)
          this.note(`${frame.tool} waits for an approval by ${frame.approvers.join(" or ")}.`);
        break;
      case "call.ended":
        this.note(`${this.tools.get(frame.callId)}: ${frame.status}${frame.summary ? `, ${frame.summary}` : ""}`);
        break;
      case "context.compacted":
        this.note("The context was compacted.");
        break;
    }
  }

  endLine(): void {
    if (this.isMidLine) print("\n");
    this.isMidLine = false;
  }

  private say(text: string): void {
    if (!text) return;
    print(text);
    this.printed += text.length;
    this.isMidLine = !text.endsWith("\n");
  }

  private note(line: string): void {
    this.endLine();
    remark(`· ${oneLine(line)}`);
  }
}
