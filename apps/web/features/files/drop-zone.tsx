import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { toast } from "sonner";
import { fromDrop, type PickedFile } from "./picked";

/** Takes files dropped anywhere in the window. A near miss would make the browser leave the page for the file. */
export function DropZone({ to, onFiles }: { to: string; onFiles(files: PickedFile[]): void }): ReactNode {
  const [isOver, setIsOver] = useState(false);

  const accept = useEffectEvent(async (transfer: DataTransfer) => {
    const files = await fromDrop(transfer).catch(() => null);
    if (!files) toast.error("The browser could not read that folder. Try choosing it instead.");
    else if (files.length === 0) toast.error("That folder holds no files.");
    else onFiles(files);
  });

  useEffect(() => {
    // Entering a child also leaves its parent, so only the count tells when the drag has left the window.
    let depth = 0;
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth--;
      if (event.type === "drop") {
        depth = 0;
        void accept(event.dataTransfer);
      }
      setIsOver(depth > 0);
    }
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className="pointer-events-none fixed inset-0 z-50 animate-appear bg-bg/90 p-4">
      <div className="flex h-full flex-col items-center justify-center gap-2 rounded-lg border-2 border-control border-dashed">
        <Upload aria-hidden className="size-6 text-text-3" />
        <p className="font-medium text-reading">Drop files or folders to add them to {to}</p>
      </div>
    </div>
  );
}
