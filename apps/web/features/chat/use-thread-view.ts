import { emptyThread, foldThread, type ThreadView } from "@roundtrip/harness/views";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useTRPCClient } from "@/ui/trpc";
import { type Connection, type Fold, followThread } from "./follow-thread";

/** Follows one thread's journal. `view` is null until it has caught up. Remount to follow another thread. */
export function useThreadView(threadId: string): { view: ThreadView | null; connection: Connection } {
  return useFolded(threadId, emptyThread, foldThread);
}

/** The same for any view, from `start.seq` on. */
export function useFolded<View extends { seq: number }>(
  threadId: string,
  start: View,
  fold: Fold<View>,
  enabled = true,
): { view: View | null; connection: Connection } {
  const client = useTRPCClient();
  const isVisible = useIsVisible();
  const folded = useRef(start);
  const [view, setView] = useState<View | null>(null);
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    // Browsers allow six HTTP/1.1 connections to a host, so streams held by hidden tabs would hang the site.
    if (!isVisible || !enabled) return;
    return followThread<View>(client, threadId, { fold, folded, onView: setView, onConnection: setConnection });
  }, [client, threadId, fold, isVisible, enabled]);

  return { view, connection };
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

function useIsVisible(): boolean {
  return useSyncExternalStore(
    onVisibilityChange,
    () => document.visibilityState === "visible",
    () => false,
  );
}
