import type { ItemOf } from "@roundtrip/harness/views";
import { Pencil, Pin, PinOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useEdit } from "@/features/context/use-context";
import { firstRequestAfter, useFork } from "@/features/forks/use-fork";
import { IconButton } from "@/ui/button";
import { Field, Textarea } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { useThread } from "../thread-context";

export function MessageActions({ message }: { message: ItemOf<"message"> }): ReactNode {
  const { threadId, currentRuns } = useThread();
  const edit = useEdit(threadId);
  const [from, setFrom] = useState<ReturnType<typeof firstRequestAfter>>();
  const { pinned, runId } = message;
  const seq = Number(message.key);

  function reword(): void {
    const request = firstRequestAfter(currentRuns(), runId, seq);
    if (!request) toast.info("No request has held this message yet, so there is nothing to send again.");
    setFrom(request);
  }

  return (
    <div className="mt-1.5 flex flex-wrap justify-end opacity-0 focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100">
      <IconButton
        size="sm"
        label={pinned ? "Unpin" : "Pin"}
        onClick={() => edit.mutate({ kind: "pin", message: seq, pinned: !pinned })}
      >
        {pinned ? <PinOff /> : <Pin />}
      </IconButton>
      <IconButton size="sm" label="Edit and resend" onClick={reword}>
        <Pencil />
      </IconButton>
      {from && <Resend from={{ ...from, message: seq }} text={message.text} onClose={() => setFrom(undefined)} />}
    </div>
  );
}

interface ResendProps {
  from: { runId: string; request: number; message: number };
  text: string;
  onClose(): void;
}

function Resend({ from, text, onClose }: ResendProps): ReactNode {
  const fork = useFork();
  const [prompt, setPrompt] = useState(text);
  return (
    <FormDialog
      title="Edit and resend"
      description="This starts a fork: a new thread with the history and the files as they were then. This thread stays as it is."
      submitLabel="Send in a fork"
      canSubmit={prompt.trim() !== ""}
      work={fork}
      onSubmit={() => fork.start({ ...from, prompt })}
      onClose={onClose}
    >
      <Field label="Message">
        <Textarea
          className="field-sizing-content max-h-[50dvh] min-h-24"
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
