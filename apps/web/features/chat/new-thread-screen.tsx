"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import { isDemoModel } from "@/features/agents/model-label";
import { DropZone } from "@/features/files/drop-zone";
import type { PickedFile } from "@/features/files/picked";
import { idOf } from "@/features/files/place";
import { sizeProblemOf } from "@/features/files/transfer";
import { useUploadQueue } from "@/features/files/uploads";
import { messageOf } from "@/ui/errors";
import { Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { newThreadPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { ThreadsButton } from "./chat-shell";
import { Composer } from "./composer/composer";
import type { ModelPick } from "./composer/model-picker";
import { useSend } from "./composer/use-send";
import { DemoTasks } from "./demo-tasks";
import { NoModelNotice } from "./no-model-notice";
import { newThreadKey, useNewThread } from "./use-new-thread";
import { useUsualAgent } from "./use-usual-agent";

type Agent = Outputs["agents"]["list"][number];

export function NewThreadScreen(): ReactNode {
  const agents = useQuery(useTRPC().agents.list.queryOptions());
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center px-4">
        <ThreadsButton />
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto px-4 sm:px-6">
        <div className="mx-auto flex max-w-reading flex-col gap-8 pb-8 sm:pt-[12dvh]">
          {agents.isPending && <ListSkeleton label="Loading agents" className="p-0" />}
          {agents.isLoadingError && <ErrorState error={agents.error} onRetry={agents.refetch} />}
          {agents.data && <Choices agents={agents.data.filter(({ usable }) => usable)} />}
        </div>
      </div>
    </div>
  );
}

/** The router takes a moment to follow the address, and a message sent meanwhile must go to the agent just chosen. */
function useAgentName(): [name: string | null, choose: (name: string) => void] {
  const search = useSearchParams();
  const [choice, setChoice] = useState<{ name: string; madeAt: typeof search } | null>(null);
  function choose(name: string): void {
    setChoice({ name, madeAt: search });
    history.replaceState(null, "", newThreadPath(name));
  }
  return [choice?.madeAt === search ? choice.name : search.get("agent"), choose];
}

function Choices({ agents }: { agents: Agent[] }): ReactNode {
  const [asked, ask] = useAgentName();
  const realAgent = agents.find(({ isDemo }) => !isDemo);
  const [usual, keepUsual] = useUsualAgent();
  const named = (wanted: string | null): Agent | undefined => agents.find(({ name }) => name === wanted);
  const agent = named(asked) ?? named(usual) ?? realAgent ?? agents[0];
  if (!agent) return <NoModelNotice>There is no agent to talk to yet.</NoModelNotice>;

  function choose(name: string): void {
    ask(name);
    // A look at the demo must not keep someone from the agents that do real work.
    if (!named(name)?.isDemo) keepUsual(name);
  }

  return (
    <>
      <div className="flex flex-col gap-3">
        <Heading agent={agent} agents={agents} onChoose={choose} />
        {asked && asked !== agent.name && <Notice tone="waiting">No agent named “{asked}” is open to you.</Notice>}
        <FirstMessage agent={agent} />
        <p className="px-1 text-meta text-text-3">
          Other members can open a thread only if you share it. Reviewers and admins can read every thread.
        </p>
      </div>
      {agents.some(({ isDemo }) => isDemo) && <DemoTasks />}
      {!realAgent && (
        <NoModelNotice>The demo's script knows only a few tricks. Your own questions need a real model.</NoModelNotice>
      )}
    </>
  );
}

function Heading({
  agent,
  agents,
  onChoose,
}: {
  agent: Agent;
  agents: Agent[];
  onChoose(name: string): void;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow basis-72">
        <h1 className="font-semibold text-title">New thread</h1>
        <p className="mt-1 text-text-3 wrap-anywhere">
          {agent.description || "Ask a question, or drop in some files."}
        </p>
      </div>
      <Select
        aria-label="Agent"
        value={agent.name}
        onChange={({ target }) => onChoose(target.value)}
        className="w-48 max-sm:w-full"
      >
        {agents.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
    </div>
  );
}

function FirstMessage({ agent }: { agent: Agent }): ReactNode {
  const [picked, setPicked] = useState<ModelPick & { agent: string }>();
  const pick = picked?.agent === agent.name ? { model: picked.model, effort: picked.effort } : undefined;
  const { model, effort } = pick ?? { model: agent.choices[0]?.model ?? agent.model, effort: agent.effort ?? null };
  const onPick = (next: ModelPick): void => setPicked({ ...next, agent: agent.name });
  const { getThreadId, open } = useNewThread(agent.name, pick);
  const sender = useSend({
    draftKey: newThreadKey,
    destination: `${newThreadKey}.${agent.name}`,
    getThreadId,
    onSent: open,
  });
  const uploads = useUploadQueue();

  useEffect(() => () => uploads.remove(uploads.list().filter(({ place }) => idOf(place) === newThreadKey)), [uploads]);

  async function addFiles(files: PickedFile[]): Promise<void> {
    // The queue refuses these without sending them, so they need no thread.
    if (files.every(({ file }) => sizeProblemOf(file))) return uploads.add({ threadId: newThreadKey }, files);
    try {
      const threadId = await getThreadId();
      uploads.add({ threadId }, files);
      await open(threadId);
    } catch (error) {
      toast.error(`The files were not added. ${messageOf(error)}`);
    }
  }

  return (
    <>
      <Composer
        draftKey={newThreadKey}
        agent={{ ...agent, model, isDemo: isDemoModel(model) }}
        picking={{ model, effort, choices: agent.choices, onPick }}
        sender={sender}
        onFiles={addFiles}
      />
      <DropZone to="this thread" onFiles={addFiles} />
    </>
  );
}
