"use client";

import { createContext, type ReactNode, useContext, useEffect, useState, useSyncExternalStore } from "react";
import { idOf, type Place } from "./place";
import { type Upload, UploadQueue } from "./upload-queue";

const QueueContext = createContext<UploadQueue | null>(null);

/** Sits above a screen's pages, so that uploads go on while the person moves between threads, or folders. */
export function UploadsProvider({ children }: { children: ReactNode }): ReactNode {
  const [queue] = useState(() => new UploadQueue());
  useEffect(() => {
    const warn = (event: BeforeUnloadEvent) => {
      if (queue.list().some(({ status }) => status !== "failed")) event.preventDefault();
    };
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [queue]);
  return <QueueContext value={queue}>{children}</QueueContext>;
}

export function useUploadQueue(): UploadQueue {
  const queue = useContext(QueueContext);
  if (!queue) throw new Error("Uploads need an UploadsProvider above them.");
  return queue;
}

export function useUploads(place: Place): Upload[] {
  const queue = useUploadQueue();
  return useSyncExternalStore(queue.subscribe, queue.list, queue.list).filter(
    (upload) => idOf(upload.place) === idOf(place),
  );
}
