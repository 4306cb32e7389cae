import { useSyncExternalStore } from "react";
import { z } from "zod";
import { AgentValues } from "./agent-values";

/**
 * Unsaved edits, and what they started from (version 0 for a new agent). They are kept for the life of the tab, so that
 * no link, Back button, reload or expired sign-in can lose them.
 */
const Draft = z.object({ base: z.object({ version: z.number(), values: AgentValues }), values: AgentValues });
export type Draft = z.infer<typeof Draft>;

const changeEvent = "roundtrip:agent-draft";

/** The draft of a new agent goes by the empty name. */
function keyOf(agent: string): string {
  return `agent-draft:${agent}`;
}

export function readDraft(agent: string): Draft | undefined {
  try {
    return Draft.parse(JSON.parse(sessionStorage.getItem(keyOf(agent)) ?? ""));
  } catch {
    return undefined;
  }
}

export function writeDraft(agent: string, draft: Draft | undefined): void {
  try {
    if (draft) sessionStorage.setItem(keyOf(agent), JSON.stringify(draft));
    else sessionStorage.removeItem(keyOf(agent));
  } catch {
    // Storage is full or switched off. The open form still holds the edits.
  }
  window.dispatchEvent(new Event(changeEvent));
}

export function useHasDraft(agent: string): boolean {
  return useSyncExternalStore(
    subscribe,
    () => readDraft(agent) !== undefined,
    () => false,
  );
}

function subscribe(listener: () => void): () => void {
  window.addEventListener(changeEvent, listener);
  return () => window.removeEventListener(changeEvent, listener);
}
