import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import type { Thread } from "@/features/chat/thread-context";

/** Stands where the composer would. */
export function ReadOnlyNotice({ thread }: { thread: Thread }): ReactNode {
  return (
    <div role="note" className="flex gap-2.5 rounded-lg border bg-subtle px-3.5 py-3 text-text-2">
      <Eye aria-hidden className="mt-0.75 size-3.5 shrink-0" />
      <p className="min-w-0 wrap-anywhere">
        <span className="font-medium text-text">You are watching {thread.owner}'s thread.</span> {explain(thread)}
      </p>
    </div>
  );
}

function explain({ standing, agent }: Thread): string {
  if (standing.by === "role") return "Your role lets you read it. The audit log records your visit.";
  return agent.usable
    ? "To write here, ask them to let you join."
    : `You cannot join, because the agent ${agent.name} is not open to you.`;
}
