"use client";

import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ConnectDialog } from "@/features/providers/connect-dialog";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { ListPane } from "@/ui/list-pane";
import { PaneHeader } from "@/ui/pane-header";
import { useTRPC } from "@/ui/trpc";
import { useDefaultChoice } from "@/ui/use-default-choice";
import { AgentDetail } from "./agent-detail";
import { AgentEditor } from "./agent-editor";
import { AgentList } from "./agent-list";

/** The address holds the view: `agent` and `version`, or `new`; and `connect` for the dialog. */
export function AgentsScreen(): ReactNode {
  const params = useSearchParams();
  const isAdmin = usePerson().role === "admin";
  const agents = useQuery(useTRPC().agents.list.queryOptions());
  const creating = isAdmin && params.has("new");
  const chosen = creating || Boolean(params.get("agent"));
  const fallback = useDefaultChoice(agents.data?.map(({ name }) => name) ?? []);
  const selected = creating ? undefined : params.get("agent") || fallback;

  function showConnect(open: boolean): void {
    const next = new URLSearchParams(params);
    if (open) next.set("connect", "1");
    else next.delete("connect");
    window.history.replaceState(null, "", next.size > 0 ? `/agents?${next}` : "/agents");
  }

  return (
    <>
      <ListPane
        title="Agents"
        chosen={chosen}
        action={
          isAdmin && (
            <Button asChild>
              <Link href="/agents?new=1" aria-label="New agent">
                <Plus />
                New
              </Link>
            </Button>
          )
        }
        footer={
          isAdmin && (
            <Button className="m-3" onClick={() => showConnect(true)}>
              <Plug />
              Connect a model
            </Button>
          )
        }
      >
        <AgentList selected={selected} chosen={chosen} />
      </ListPane>
      <div className={cn("flex min-w-0 flex-1", !chosen && "max-md:hidden")}>
        {selected && <AgentDetail key={selected} name={selected} version={Number(params.get("version"))} />}
        {creating && (
          <div className="flex min-w-0 flex-1 flex-col">
            <PaneHeader list="agents" title="New agent" />
            <AgentEditor />
          </div>
        )}
      </div>
      <ConnectDialog open={isAdmin && params.has("connect")} onClose={() => showConnect(false)} />
    </>
  );
}
