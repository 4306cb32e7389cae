import { Pencil } from "lucide-react";
import { type ReactNode, useEffect, useSyncExternalStore } from "react";
import type { z } from "zod";

/** Unsaved edits, by the name of what they edit. The draft of something new goes by the empty name. */
export interface FormDrafts<Draft> {
  read(name: string): Draft | undefined;
  write(name: string, draft: Draft | undefined): void;
}

const changeEvent = "roundtrip:form-draft";

/** Drafts are kept for the life of the tab, so that no link, Back button, reload or expired sign-in can lose them. */
export function formDrafts<Draft>(kind: string, schema: z.ZodType<Draft>): FormDrafts<Draft> {
  const keyOf = (name: string): string => `${kind}-draft:${name}`;
  return {
    read(name) {
      try {
        return schema.parse(JSON.parse(sessionStorage.getItem(keyOf(name)) ?? ""));
      } catch {
        return undefined;
      }
    },
    write(name, draft) {
      try {
        if (draft) sessionStorage.setItem(keyOf(name), JSON.stringify(draft));
        else sessionStorage.removeItem(keyOf(name));
      } catch {
        // Storage is full or switched off. The open form still holds the edits.
      }
      window.dispatchEvent(new Event(changeEvent));
    },
  };
}

export function DraftMark({ drafts, name }: { drafts: Pick<FormDrafts<unknown>, "read">; name: string }): ReactNode {
  const hasDraft = useSyncExternalStore(
    subscribe,
    () => drafts.read(name) !== undefined,
    () => false,
  );
  if (!hasDraft) return null;
  return (
    <span className="flex items-center gap-1 text-meta text-waiting">
      <Pencil aria-hidden className="size-3" />
      Unsaved
    </span>
  );
}

function subscribe(listener: () => void): () => void {
  window.addEventListener(changeEvent, listener);
  return () => window.removeEventListener(changeEvent, listener);
}

/** Closing the tab is the one thing that a draft does not survive. */
export function useCloseWarning(active: boolean): void {
  useEffect(() => {
    if (!active) return;
    const ask = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [active]);
}
