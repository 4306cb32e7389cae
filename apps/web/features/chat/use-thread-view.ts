import { emptyThread, type ThreadView } from "@roundtrip/harness/views";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useTRPCClient } from "@/ui/trpc";
import { type Connection, followThread } from "./follow-thread";

/** Follows one thread's journal. `view` is null until it has caught up. Remount to follow another thread. */
export function useThreadView(threadId: string): { view: ThreadView | null; connection: Connection } {
  const client = useTRPCClient();
  const isVisible = useIsVisible();
  const folded = useRef(emptyThread);
  const [view, setView] = useState<ThreadView | null>(null);
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    // Browsers allow six HTTP/1.1 connections to a host, so streams held by hidden tabs would hang the site.
    if (!isVisible) return;
    return followThread(client, threadId, { folded, onView: setView, onConnection: setConnection });
  }, [client, threadId, isVisible]);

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
