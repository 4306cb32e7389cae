import type { Frame } from "@roundtrip/harness/journal";
import type { TRPCClient } from "@trpc/client";
import type { AppRouter } from "@/server/trpc/router";
import { limits } from "./limits";

/** The last three are final: the thread is not there, it was closed to the reader, or their sign-in has ended. */
export type Connection = "connecting" | "live" | "reconnecting" | "gone" | "closed" | "signedOut";

const endings: Record<string, Connection> = { NOT_FOUND: "gone", FORBIDDEN: "closed", UNAUTHORIZED: "signedOut" };

/** Takes frames into a view of the thread, such as the chat or a trace. */
export type Fold<View> = (view: View, frames: readonly Frame[]) => View;

interface Follower<View> {
  fold: Fold<View>;
  /** All that has arrived. It outlives a connection, and the next one goes on from it. */
  folded: { current: View };
  onView(view: View): void;
  onConnection(connection: Connection): void;
}

/** Keeps one connection to a thread's stream, whatever becomes of it, until the result is called. */
export function followThread<View extends { seq: number }>(
  client: TRPCClient<AppRouter>,
  threadId: string,
  follower: Follower<View>,
): () => void {
  const { fold, folded, onView, onConnection } = follower;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let hangUp = (): void => {};

  function after(ms: number, act: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(act, ms);
  }

  function connect(): void {
    hangUp();
    // tRPC watches for silence only once the server has said something.
    after(limits.streamOpenMsMax, reconnect);
    let isCaughtUp = false;
    let isCurrent = true;
    const { seq } = folded.current;
    const subscription = client.threads.events.subscribe(
      { threadId, lastEventId: seq > 0 ? `${seq}` : undefined },
      {
        onStarted: () => isCurrent && clearTimeout(timer),
        onData({ data: frames }) {
          folded.current = fold(folded.current, frames);
          isCaughtUp ||= frames.length === 0;
          if (!isCaughtUp || !isCurrent) return;
          onView(folded.current);
          onConnection("live");
        },
        onConnectionStateChange: ({ error }) => isCurrent && error && reconnect(),
        onError: ({ data }) => isCurrent && onRefusal(data?.code ?? ""),
        onStopped: () => isCurrent && reconnect(),
      },
    );
    hangUp = () => {
      isCurrent = false;
      subscription.unsubscribe();
    };
  }

  function onRefusal(code: string): void {
    const ending = endings[code];
    if (ending) {
      clearTimeout(timer);
      hangUp();
      onConnection(ending);
    } else if (code === "CONFLICT") {
      // The reader may now do more here, or less, and can still read.
      onConnection("connecting");
      connect();
    } else reconnect();
  }

  function reconnect(): void {
    hangUp();
    onConnection("reconnecting");
    // Spread out, so that a restarted server does not meet every browser at once.
    after(limits.streamRetryMs * (0.5 + Math.random()), connect);
  }

  connect();
  // A connection from before a change of network is dead, though nothing says so.
  window.addEventListener("online", connect);
  return () => {
    window.removeEventListener("online", connect);
    clearTimeout(timer);
    hangUp();
  };
}
