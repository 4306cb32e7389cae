import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  Activity,
  Bot,
  Cable,
  CalendarClock,
  ChartColumn,
  Folder,
  Hand,
  type LucideIcon,
  MessageSquare,
  Plug,
  Plus,
  Settings,
  TextSearch,
  UserPlus,
  UserRound,
  Wallet,
} from "lucide-react";
import { adminSections } from "@/features/admin/sections";
import { modelLabel } from "@/features/agents/model-label";
import { limits } from "@/ui/limits";
import { agentPath, connectorPath, newThreadPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { usePerson } from "./person";

export interface Destination {
  href: string;
  label: string;
  detail?: string;
  /** Other words that find it. */
  also?: string;
  icon: LucideIcon;
}

interface Destinations {
  groups: { heading: string; destinations: Destination[] }[];
  loading: boolean;
  error: { message: string } | null;
  retry(): void;
}

const newThread: Destination = { href: "/", label: "New thread", also: "chat", icon: Plus };
const approvals: Destination = { href: "/approvals", label: "Approvals", icon: Hand };
const runs: Destination = { href: "/runs", label: "Runs", icon: Activity };
const folders: Destination = { href: "/folders", label: "Folders", icon: Folder };
const schedules: Destination = { href: "/schedules", label: "Schedules", icon: CalendarClock };
const usage: Destination = { href: "/usage", label: "Usage", icon: ChartColumn };
const adminActions: Destination[] = [
  { href: "/admin/people?invite=1", label: "Invite people", icon: UserPlus },
  { href: "/agents?new=1", label: "New agent", icon: Bot },
  { href: "/agents?connect=1", label: "Connect a model", icon: Plug },
  { href: "/admin/connectors?new=1", label: "New connector", icon: Cable },
  { href: "/admin/budgets?new=1", label: "New budget", icon: Wallet },
];
/** Too many to list before anything is typed. */
const ownSettings: Destination[] = [
  { href: "/agents", label: "Agents", icon: Bot },
  { href: "/account", label: "Account and API tokens", also: "password instructions", icon: UserRound },
];
const adminSettings: Destination[] = adminSections.map((section) => ({
  ...section,
  detail: "Admin",
  also: "admin",
  icon: Settings,
}));

/** Everywhere the palette can lead that matches `search`. */
export function useDestinations(search: string): Destinations {
  const trpc = useTRPC();
  const isAdmin = usePerson().role === "admin";
  const settled = useSettled(search, limits.searchDelayMs);
  const threads = useQuery(
    trpc.threads.list.queryOptions(
      { search: settled || undefined, limit: limits.paletteThreadsMax },
      { placeholderData: keepPreviousData, staleTime: 0 },
    ),
  );
  const agents = useQuery(trpc.agents.list.queryOptions());
  const connectors = useQuery(trpc.connectors.list.queryOptions(undefined, { enabled: isAdmin }));

  const matches = ({ label, also = "" }: Destination): boolean =>
    `${label}\n${also}`.toLowerCase().includes(search.toLowerCase());
  const behind = settled !== search || threads.isPlaceholderData;
  const found = (threads.data?.items ?? []).map(({ id, title, agent }) => ({
    href: `/threads/${id}`,
    label: title || "Untitled thread",
    detail: agent,
    icon: MessageSquare,
  }));
  const agentRows = (agents.data ?? []).flatMap((agent) => [
    { href: agentPath(agent.name), label: agent.name, detail: modelLabel(agent.model), icon: Bot },
    ...(search && agent.usable
      ? [{ href: newThreadPath(agent.name), label: `New thread with ${agent.name}`, icon: Plus }]
      : []),
  ]);
  const connectorRows = (connectors.data ?? []).map(({ name, place }) => ({
    href: connectorPath(name),
    label: name,
    detail: place,
    icon: Cable,
  }));
  const groups = [
    {
      heading: "Actions",
      destinations: [newThread, runs, folders, schedules, approvals, usage, ...(isAdmin ? adminActions : [])].filter(
        matches,
      ),
    },
    // Enter must never open a thread left over from an earlier search.
    { heading: "Threads", destinations: behind ? found.filter(matches) : found },
    { heading: "Agents", destinations: agentRows.filter(matches) },
    { heading: "Connectors", destinations: connectorRows.filter(matches) },
    ...(search ? searchGroups(search, [...ownSettings, ...(isAdmin ? adminSettings : [])].filter(matches)) : []),
  ];

  return {
    groups: groups.filter(({ destinations }) => destinations.length > 0),
    loading: behind || threads.isPending || agents.isPending || connectors.isLoading,
    error: threads.error ?? agents.error ?? connectors.error,
    retry: () => void Promise.all([threads.refetch(), agents.refetch(), isAdmin && connectors.refetch()]),
  };
}

function searchGroups(search: string, settings: Destination[]): Destinations["groups"] {
  const inRuns = {
    href: `/runs?${new URLSearchParams({ search })}`,
    label: `Search for “${search}”`,
    icon: TextSearch,
  };
  return [
    { heading: "Screens", destinations: settings },
    { heading: "In messages and replies", destinations: [inRuns] },
  ];
}
