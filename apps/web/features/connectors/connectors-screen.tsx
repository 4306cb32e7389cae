"use client";

import { useQuery } from "@tanstack/react-query";
import { Cable, Plus } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { NewMcpConnector } from "@/features/mcp/settings-form";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { DraftMark } from "@/ui/form-drafts";
import { formatCount } from "@/ui/format";
import { ListLink } from "@/ui/list-link";
import { ListPane } from "@/ui/list-pane";
import { PaneHeader } from "@/ui/pane-header";
import { connectorPath } from "@/ui/paths";
import { Segmented } from "@/ui/segmented";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useDefaultChoice } from "@/ui/use-default-choice";
import { useHydrated } from "@/ui/use-hydrated";
import { ConnectorDetail } from "./connector-detail";
import { ConnectorEditor } from "./connector-editor";
import { drafts } from "./use-connector-form";

const newPaths = { http: "/admin/connectors?new=1", mcp: "/admin/connectors?new=mcp" };
const kinds = [
  { value: "http", label: "HTTP API" },
  { value: "mcp", label: "MCP server" },
] as const;

/** The address holds the view: `connector`, or `new`. */
export function ConnectorsScreen(): ReactNode {
  const params = useSearchParams();
  const connectors = useQuery(useTRPC().connectors.list.queryOptions());
  // The form starts from a draft that only the browser has.
  const isHydrated = useHydrated();
  const creating = params.has("new");
  const newKind = params.get("new") === "mcp" ? "mcp" : "http";
  const router = useRouter();
  const chosen = creating || Boolean(params.get("connector"));
  const fallback = useDefaultChoice(connectors.data?.map(({ name }) => name) ?? []);
  const selected = creating ? undefined : params.get("connector") || fallback;

  return (
    <>
      <ListPane
        title="Connectors"
        chosen={chosen}
        action={
          <Button asChild>
            <Link href={newPaths.http} aria-label="New connector">
              <Plus />
              New
            </Link>
          </Button>
        }
      >
        <ConnectorList selected={selected} chosen={chosen} />
      </ListPane>
      <div className={cn("flex min-w-0 flex-1 flex-col", !chosen && "max-md:hidden")}>
        {selected && <ConnectorDetail key={selected} name={selected} />}
        {creating && (
          <PaneHeader list="connectors" title="New connector">
            <Segmented
              label="Kind of connector"
              className="ml-auto whitespace-nowrap"
              value={newKind}
              options={kinds}
              onChange={(kind) => router.replace(newPaths[kind])}
            />
          </PaneHeader>
        )}
        {creating && isHydrated && (newKind === "mcp" ? <NewMcpConnector /> : <ConnectorEditor />)}
        {!chosen && connectors.data?.length === 0 && <Invitation className="flex-1 pb-32" />}
      </div>
    </>
  );
}

function Invitation({ className }: { className: string }): ReactNode {
  return (
    <EmptyState
      icon={Cable}
      title="Let agents work with your systems"
      description="A connector gives agents the tools of an MCP server, or the endpoints of an HTTP API. Your rules decide who may call each one."
      className={className}
      action={
        <div className="flex flex-wrap justify-center gap-2">
          <Button asChild variant="primary">
            <Link href={newPaths.mcp}>Connect an MCP server</Link>
          </Button>
          <Button asChild>
            <Link href={newPaths.http}>Connect an API</Link>
          </Button>
        </div>
      }
    />
  );
}

interface ConnectorListProps {
  selected: string | undefined;
  /** False when the selection is only the default, which a phone does not show. */
  chosen: boolean;
}

function ConnectorList({ selected, chosen }: ConnectorListProps): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().connectors.list.queryOptions());
  if (isPending) return <ListSkeleton label="Loading connectors" />;
  if (!data) return <ErrorState title="The connectors did not load" error={error} onRetry={refetch} />;
  if (data.length === 0) {
    return (
      <>
        <p className="px-4 py-2 text-text-3 max-md:hidden">None yet.</p>
        <Invitation className="md:hidden" />
      </>
    );
  }
  return (
    <nav aria-label="Connectors" className="flex flex-col gap-0.5 px-2 py-1">
      {data.map(({ name, place, toolCount, pendingCount, isFailing }) => (
        <ListLink
          key={name}
          href={connectorPath(name)}
          name={name}
          isCurrent={name === selected}
          isChosen={chosen}
          mark={
            <>
              <DraftMark drafts={drafts} name={name} />
              {isFailing && <Badge tone="wrong">Failing</Badge>}
              {!isFailing && pendingCount > 0 && <Badge tone="waiting">{pendingCount} to review</Badge>}
            </>
          }
          aside={formatCount(toolCount, "tool")}
          detail={place}
        />
      ))}
    </nav>
  );
}
