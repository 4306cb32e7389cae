import { emptyThread, foldThread, type ThreadView } from "@roundtrip/harness/views";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useTRPCClient } from "@/ui/trpc";
import { limits } from "./limits";

export type Connection = "connecting" | "live" | "reconnecting" | "gone";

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
    let retry: ReturnType<typeof setTimeout> | undefined;
    let subscription = subscribe();

    function subscribe(): { unsubscribe(): void } {
      const { seq } = folded.current;
      let isCaughtUp = false;
      return client.threads.events.subscribe(
        { threadId, lastEventId: seq > 0 ? `${seq}` : undefined },
        {
          onData({ data: frames }) {
            folded.current = foldThread(folded.current, frames);
            isCaughtUp ||= frames.length === 0;
            if (!isCaughtUp) return;
            setView(folded.current);
            setConnection("live");
          },
          onConnectionStateChange({ state, error }) {
            if (state === "connecting" && error) setConnection("reconnecting");
          },
          onError({ data }) {
            if (data?.code === "NOT_FOUND") setConnection("gone");
            else subscribeLater();
          },
          onStopped: subscribeLater,
        },
      );
    }

    function subscribeLater(): void {
      setConnection("reconnecting");
      clearTimeout(retry);
      retry = setTimeout(() => {
        subscription.unsubscribe();
        subscription = subscribe();
      }, limits.streamRetryMs);
    }

    return () => {
      subscription.unsubscribe();
      clearTimeout(retry);
    };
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
