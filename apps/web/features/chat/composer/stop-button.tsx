import type { RunView } from "@roundtrip/harness/views";
import { Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "@/ui/button";
import { Kbd } from "@/ui/kbd";
import { useRunAction } from "../use-run-action";
import { isComposing } from "./keys";

/** While it is on screen, Esc presses it. */
export function StopButton({ run, isPrimary }: { run: RunView; isPrimary: boolean }): ReactNode {
  const { mutate: stop, isPending } = useRunAction("stop");

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // A dialog or a menu marks the Esc that closes it as handled.
      if (event.key === "Escape" && !event.defaultPrevented && !event.repeat && !isComposing(event)) stop(run.id);
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [stop, run.id]);

  return (
    <Button
      variant={isPrimary ? "primary" : "secondary"}
      aria-keyshortcuts="Escape"
      loading={isPending || run.stopping}
      // The second half of a double click on Send would land here.
      onClick={({ detail }) => detail < 2 && stop(run.id)}
    >
      <Square className="scale-75 fill-current" />
      Stop
      <Kbd aria-hidden className="max-sm:hidden">
        Esc
      </Kbd>
    </Button>
  );
}
