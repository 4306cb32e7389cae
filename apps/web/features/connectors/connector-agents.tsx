"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Select } from "@/ui/field";
import { Remark, Section } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { agentPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";
import type { Connector } from "./connector-values";

type Usable = Pick<Connector, "name" | "agents"> & { tools: unknown[] };

export function ConnectorAgents({ connector }: { connector: Usable }): ReactNode {
  const total = connector.tools.length;
  if (total === 0) return null;
  const users = connector.agents.filter(({ toolCount }) => toolCount > 0);
  const others = connector.agents.filter(({ toolCount }) => toolCount < total).map(({ name }) => name);
  return (
    <Section title="Agents" hint={users.length > 0 ? "These may ask for its tools." : "No agent has its tools yet."}>
      {users.length > 0 && (
        <ul className="divide-y overflow-hidden rounded-md border">
          {users.map(({ name, toolCount }) => (
            <li key={name}>
              <Link
                href={agentPath(name)}
                prefetch={false}
                className="flex h-11 items-center gap-2 px-3 -outline-offset-2 hover:bg-subtle"
              >
                <Bot aria-hidden className="size-3.5 shrink-0 text-text-3" />
                <span className="flex-1 truncate font-medium">{name}</span>
                <span className="text-meta text-text-3 tabular-nums">
                  {toolCount === total ? "All tools" : `${toolCount} of ${formatCount(total, "tool")}`}
                </span>
              </Link>
            </li>
          ))}
        </ul>
      )}
      {others.length > 0 && <AddToAgent name={connector.name} agents={others} />}
    </Section>
  );
}

function AddToAgent({ name, agents }: { name: string; agents: string[] }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [picked, setPicked] = useState("");
  const agent = agents.includes(picked) ? picked : "";
  const add = useMutation(
    trpc.connectors.addToAgent.mutationOptions({
      onSuccess: (added) => toast.success(`Version ${added.version} of ${added.agent} has the tools of ${name}`),
      onSettled: () =>
        Promise.all([
          queryClient.invalidateQueries(trpc.connectors.get.queryFilter({ name })),
          queryClient.invalidateQueries(trpc.mcp.get.queryFilter({ name })),
          queryClient.invalidateQueries(trpc.agents.pathFilter()),
        ]),
    }),
  );
  return (
    <>
      <div className="flex items-center gap-2">
        <Select
          aria-label="Agent to add it to"
          className="w-56"
          value={agent}
          onChange={(event) => setPicked(event.target.value)}
        >
          <option value="">Choose an agent</option>
          {agents.map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </Select>
        <Button className="h-8" disabled={!agent} loading={add.isPending} onClick={() => add.mutate({ name, agent })}>
          <Plus />
          Add to agent
        </Button>
      </div>
      {add.error && <Remark problem={messageOf(add.error)} />}
    </>
  );
}
