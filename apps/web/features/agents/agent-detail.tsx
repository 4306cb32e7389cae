"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot, History, MessageSquare } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { TestsPane } from "@/features/agent-tests/tests-pane";
import { usePerson } from "@/features/shell/person";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { Sheet } from "@/ui/dialog";
import { statusOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { PaneHeader } from "@/ui/pane-header";
import { newThreadPath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { useTRPC } from "@/ui/trpc";
import { AgentEditor } from "./agent-editor";
import type { Agent } from "./agent-values";
import { DefinitionView } from "./definition-view";
import { DemoBadge } from "./demo-badge";
import { OldVersion } from "./old-version";
import { RemoveAgent } from "./remove-agent";
import { VersionList } from "./version-list";

export function AgentDetail({ name, version }: { name: string; version: number }): ReactNode {
  const query = useQuery(useTRPC().agents.get.queryOptions({ name }));
  const absent = statusOf(query.error) === 404;
  if (query.data && !absent) return <LoadedAgent agent={query.data} version={version} />;
  return (
    <div className="min-w-0 flex-1 xl:mr-72">
      <PaneHeader list="agents" title={name} />
      {query.isPending && <ListSkeleton label="Loading the agent" className="mx-auto max-w-reading py-6" />}
      {absent && (
        <EmptyState
          icon={Bot}
          title="There is no such agent"
          description="It may have been removed. Pick another from the list."
        />
      )}
      {query.isError && !absent && (
        <ErrorState title="The agent did not load" error={query.error} onRetry={query.refetch} />
      )}
    </div>
  );
}

function LoadedAgent({ agent, version }: { agent: Agent; version: number }): ReactNode {
  const isAdmin = usePerson().role === "admin";
  const [sheetOpen, setSheetOpen] = useState(false);
  const old = agent.versions.find((entry) => entry.version === version && version !== agent.version);
  const shown = old?.version ?? agent.version;

  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col">
        <PaneHeader list="agents" title={agent.name}>
          <Badge>v{shown}</Badge>
          {agent.isDemo && !old && <DemoBadge className="max-lg:hidden" />}
          <div className="ml-auto flex gap-2">
            <IconButton label="Versions" variant="secondary" className="xl:hidden" onClick={() => setSheetOpen(true)}>
              <History />
            </IconButton>
            {isAdmin && <RemoveAgent name={agent.name} />}
            {agent.usable && (
              <Button asChild variant={isAdmin ? "secondary" : "primary"}>
                <Link href={newThreadPath(agent.name)}>
                  <MessageSquare />
                  Start a chat
                </Link>
              </Button>
            )}
          </div>
        </PaneHeader>
        {!agent.usable && !old && (
          <div className="mx-auto w-full max-w-reading px-4 pt-4">
            <Notice>You cannot chat with this agent, because you are in none of its groups.</Notice>
          </div>
        )}
        {old ? <OldVersion agent={agent} version={old} /> : <Current agent={agent} />}
      </div>
      <aside className="flex w-72 shrink-0 flex-col border-l max-xl:hidden">
        <h2 className="box-content flex h-12 shrink-0 items-center border-b px-4 font-medium">Versions</h2>
        <VersionList agent={agent} shown={shown} />
      </aside>
      <Sheet open={sheetOpen} onOpenChange={setSheetOpen} title="Versions">
        <VersionList agent={agent} shown={shown} onPick={() => setSheetOpen(false)} />
      </Sheet>
    </>
  );
}

function Current({ agent }: { agent: Agent }): ReactNode {
  const { role } = usePerson();
  const tab = useSearchParams().get("tab") === "tests" ? "tests" : "definition";
  if (role === "member") return <DefinitionView definition={agent} />;
  return (
    <Tabs
      value={tab}
      onValueChange={(to) => setSearchParams({ agent: agent.name, tab: to === "tests" ? to : null })}
      className="flex-1"
    >
      <TabsList aria-label="Views of the agent" className="h-9 px-[max(1rem,(100%-var(--container-reading))/2+1rem)]">
        <TabsTrigger value="definition">Definition</TabsTrigger>
        <TabsTrigger value="tests">Tests</TabsTrigger>
      </TabsList>
      <TabsContent value={tab} tabIndex={-1} className="flex flex-col">
        {tab === "tests" && <TestsPane agent={agent} />}
        {tab === "definition" &&
          (role === "admin" ? <AgentEditor agent={agent} /> : <DefinitionView definition={agent} />)}
      </TabsContent>
    </Tabs>
  );
}
