import type { ContextUse, RunView } from "@roundtrip/harness/views";
import { ArrowUp, Hand, Paperclip } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { FilePicker } from "@/features/files/file-picker";
import { fromFileList, type PickedFile } from "@/features/files/picked";
import { UploadStatus } from "@/features/files/upload-status";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { isOutage, messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { BudgetLeft } from "../budget/budget-left";
import { BudgetWarning } from "../budget/budget-warning";
import { CheaperAhead } from "../budget/cheaper-ahead";
import { ContextMeter } from "./context-meter";
import { useDraft, writeDraft } from "./drafts";
import { isComposing } from "./keys";
import { ModelPicker, type Picking } from "./model-picker";
import { StopButton } from "./stop-button";
import type { Sender } from "./use-send";

interface ComposerProps {
  /** The thread's id, or a stand-in until the thread exists. The draft and the uploads are kept under it. */
  draftKey: string;
  agent: { name: string; model: string; isDemo: boolean };
  picking: Picking;
  sender: Sender;
  onFiles(files: PickedFile[]): void;
  /** The person's own. */
  workingRun?: RunView;
  isOthersTurn?: boolean;
  contextUse?: ContextUse | null;
  /** The pause card is in sight, and says more than a warning would. */
  isPausedByBudget?: boolean;
}

function placeholderFor(agent: string, run: RunView | undefined, isOthersTurn = false): string {
  if (isOthersTurn) return "Write a message, which waits for its turn";
  if (run?.reason === "approval") return "Or write instead, which withdraws the request.";
  return run ? "Add a message for the next request" : `Message ${agent}`;
}

export function Composer(props: ComposerProps): ReactNode {
  const { draftKey, agent, picking, sender, onFiles, workingRun, isOthersTurn, contextUse, isPausedByBudget } = props;
  const text = useDraft(draftKey);
  const hasText = text.trim() !== "";
  const isAsking = workingRun?.reason === "approval";
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    // On a phone the keyboard would cover the thread that was just opened.
    if (!box.current || !matchMedia("(pointer: fine)").matches) return;
    box.current.focus();
    box.current.selectionStart = box.current.value.length;
  }, []);

  function send(): void {
    if (hasText && !sender.isSending) sender.send(text);
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    send();
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Spreadsheets and word processors put a picture of the selection beside its text.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    onFiles(fromFileList(files));
  }

  function onChange(value: string): void {
    writeDraft(draftKey, value);
    sender.onEdit(value);
  }

  return (
    <div className="@container flex flex-col gap-2">
      {sender.error && (
        <Notice tone="wrong">
          {messageOf(sender.error)}{" "}
          {isOutage(sender.error) && "Your message is still here, and it is safe to send again."}
        </Notice>
      )}
      {isAsking && hasText && (
        <p className="flex items-center gap-1.5 px-1 text-meta text-waiting">
          <Hand aria-hidden className="size-3 shrink-0" />
          Sending withdraws the request for approval.
        </p>
      )}
      {!agent.isDemo && !isPausedByBudget && <BudgetWarning />}
      {!agent.isDemo && !isPausedByBudget && <CheaperAhead model={agent.model} />}
      <div className="rounded-lg border border-control/60 bg-bg transition-colors has-[textarea:focus]:border-text-2">
        <UploadStatus place={{ threadId: draftKey }} />
        <textarea
          ref={box}
          aria-label="Message"
          dir="auto"
          placeholder={placeholderFor(agent.name, workingRun, isOthersTurn)}
          value={text}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          className="field-sizing-content block max-h-[35dvh] min-h-11 w-full resize-none px-3.5 pt-2.5 pb-1 text-reading outline-none placeholder:truncate placeholder:text-text-3 pointer-coarse:text-base"
        />
        <div className="flex items-center gap-2 p-2 pt-1">
          <FilePicker onFiles={onFiles}>
            <IconButton label="Add files">
              <Paperclip />
            </IconButton>
          </FilePicker>
          <ModelPicker {...picking} shown={agent} isWorking={workingRun?.status === "running"} />
          <div
            className={cn(
              "ml-auto flex items-center gap-1 pr-1 @md:gap-3",
              workingRun && hasText && "@max-md:*:hidden",
            )}
          >
            {!agent.isDemo && <BudgetLeft />}
            {contextUse && <ContextMeter use={contextUse} />}
          </div>
          {workingRun && <StopButton run={workingRun} isPrimary={!hasText && !isAsking} />}
          {(hasText || !workingRun) && (
            <Button variant="primary" disabled={!hasText} loading={sender.isSending} onClick={send}>
              <ArrowUp />
              Send
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
