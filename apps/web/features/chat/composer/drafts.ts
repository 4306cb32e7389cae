import { useSyncExternalStore } from "react";

// Drafts live outside React, so that they outlast a change of page, and in session storage, for a reload.
const drafts = new Map<string, string>();
const listeners = new Set<() => void>();

const storageKey = (key: string) => `roundtrip.draft.${key}`;

export function readDraft(key: string): string {
  try {
    return drafts.get(key) ?? sessionStorage.getItem(storageKey(key)) ?? "";
  } catch {
    return "";
  }
}

export function writeDraft(key: string, text: string): void {
  drafts.set(key, text);
  try {
    sessionStorage.removeItem(storageKey(key));
    if (text) sessionStorage.setItem(storageKey(key), text);
  } catch {
    // Storage is full or turned off. The draft still lasts as long as the page.
  }
  for (const notify of listeners) notify();
}

export function moveDraft(from: string, to: string): void {
  writeDraft(to, readDraft(from));
  writeDraft(from, "");
}

/** Keeps whatever was typed while the message was on its way. */
export function removeSent(key: string, sent: string): void {
  const draft = readDraft(key);
  if (draft.startsWith(sent)) writeDraft(key, draft.slice(sent.length).trimStart());
}

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

export function useDraft(key: string): string {
  return useSyncExternalStore(
    subscribe,
    () => readDraft(key),
    () => "",
  );
}
