"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { McpPane } from "@/features/mcp/mcp-pane";
import { Badge } from "@/ui/badge";
import { statusOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { PaneHeader } from "@/ui/pane-header";
import { RemoveButton } from "@/ui/remove-button";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { ConnectorEditor } from "./connector-editor";
import type { Connector } from "./connector-values";
import { drafts } from "./use-connector-form";

export function ConnectorDetail({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const list = useQuery(trpc.connectors.list.queryOptions());
  const kind = list.data?.find((connector) => connector.name === name)?.kind;
  // One that has just been made is not in the list yet.
  const http = useQuery(
    trpc.connectors.get.queryOptions({ name }, { enabled: kind ? kind === "http" : !list.isFetching }),
  );
  const mcp = useQuery(trpc.mcp.get.queryOptions({ name }, { enabled: kind === "mcp" }));
  const isMcp = kind ? kind === "mcp" : list.isFetching && mcp.data !== undefined;
  const query = isMcp ? mcp : http;
  const absent = statusOf(query.error) === 404;
  if (query.data && !absent) {
    return (
      <>
        <PaneHeader list="connectors" title={name}>
          <Badge>{isMcp ? "MCP" : "HTTP"}</Badge>
          <RemoveConnector connector={query.data} />
        </PaneHeader>
        {isMcp ? mcp.data && <McpPane connector={mcp.data} /> : <ConnectorEditor connector={http.data} />}
      </>
    );
  }
  return (
    <>
      <PaneHeader list="connectors" title={name} />
      {query.isPending && <ListSkeleton label="Loading the connector" className="mx-auto w-full max-w-reading py-6" />}
      {absent && (
        <EmptyState
          icon={Cable}
          title="There is no such connector"
          description="It may have been removed. Pick another from the list."
        />
      )}
      {query.isError && !absent && (
        <ErrorState title="The connector did not load" error={query.error} onRetry={query.refetch} />
      )}
    </>
  );
}

function RemoveConnector({
  connector: { name, agents },
}: {
  connector: Pick<Connector, "name" | "agents">;
}): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const router = useRouter();
  const remove = useMutation(trpc.connectors.remove.mutationOptions({ onSuccess: leave }));
  const users = agents.filter(({ toolCount }) => toolCount > 0).length;
  const loss = users > 0 ? `${formatCount(users, "agent")} will lose its tools. ` : "";

  async function leave(): Promise<void> {
    toast.success(`Removed ${name}`);
    await queryClient.invalidateQueries(trpc.connectors.list.queryFilter());
    await queryClient.invalidateQueries({ ...trpc.connectors.get.queryFilter({ name }), refetchType: "none" });
    await queryClient.invalidateQueries({ ...trpc.mcp.get.queryFilter({ name }), refetchType: "none" });
    await queryClient.invalidateQueries(trpc.agents.options.queryFilter());
    drafts.write(name, undefined);
    router.replace("/admin/connectors");
  }

  return (
    <RemoveButton
      label="Remove connector"
      name={name}
      description={`${loss}Its credentials are erased. Rules and agents that name it stay, and would apply to a new connector of this name.`}
      removal={remove}
      className="ml-auto"
    />
  );
}
