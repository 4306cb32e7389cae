import { type CallView, inlineArguments } from "@roundtrip/harness/views";
import { Check, CircleAlert, CircleHelp, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { limits } from "../limits";

const looks = {
  done: { word: "Done", Icon: Check, colour: "text-environment" },
  error: { word: "Answered with an error", Icon: CircleAlert, colour: "text-wrong" },
  not_started: { word: "Not started", Icon: Minus, colour: "text-text-3" },
  unknown: { word: "Unknown", Icon: CircleHelp, colour: "text-wrong" },
};

function lookOf({ action, status }: CallView): keyof typeof looks {
  if (action === "done") return status === "error" ? "error" : "done";
  return action === "not_started" ? action : "unknown";
}

/** What an ended run did to the world. */
export function Actions({ actions }: { actions: readonly CallView[] }): ReactNode {
  return (
    <div className="rounded-md border bg-subtle px-2.5 py-2 text-meta/5">
      <h2 className="font-medium text-text-2">Outside actions</h2>
      <ul aria-label="Outside actions">
        {actions.map((call) => {
          const { word, Icon, colour } = looks[lookOf(call)];
          return (
            <li key={call.key} className="flex gap-3">
              <span className="min-w-0 flex-1 truncate font-mono text-text-3">
                <span className="mr-3 text-text">{call.tool}</span>
                {inlineArguments(call.editedInput ?? call.input, limits.argumentsLineCharsMax)}
              </span>
              <span className={cn("flex shrink-0 items-center gap-1", colour)}>
                <Icon aria-hidden className="size-3" />
                {word}
              </span>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
