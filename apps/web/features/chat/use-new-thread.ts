import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useLayoutEffect, useRef } from "react";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { moveDraft } from "./composer/drafts";
import type { ModelPick } from "./composer/model-picker";

export const newThreadKey = "new";

interface NewThread {
  /** Creates the thread when it is first needed, and only once. */
  getThreadId(): Promise<string>;
  open(threadId: string): Promise<void>;
}

export function useNewThread(agent: string, pick?: ModelPick): NewThread {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const router = useRouter();
  const creation = useRef<{ of: string; threadId: Promise<string> } | null>(null);
  const opened = useRef<string | null>(null);

  // The draft follows only as this page goes, so that it survives a failed send and holds every last keystroke.
  useLayoutEffect(
    () => () => {
      if (opened.current) moveDraft(newThreadKey, opened.current);
    },
    [],
  );

  async function create(): Promise<string> {
    try {
      const { id } = await client.threads.create.mutate({ agent, ...pick });
      void queryClient.invalidateQueries(trpc.threads.list.pathFilter());
      return id;
    } catch (error) {
      creation.current = null;
      throw error;
    }
  }

  return {
    getThreadId() {
      const of = JSON.stringify([agent, pick]);
      if (creation.current?.of !== of) creation.current = { of, threadId: create() };
      return creation.current.threadId;
    },
    async open(threadId) {
      // With the thread already read, its composer is there at once and no keystroke falls between the pages.
      await queryClient.prefetchQuery(trpc.threads.get.queryOptions({ threadId }));
      opened.current = threadId;
      router.push(`/threads/${threadId}`);
    },
  };
}
