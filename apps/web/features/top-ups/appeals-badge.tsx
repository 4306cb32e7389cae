import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { CountBadge } from "@/ui/count-badge";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";

/** For admins: how many people wait for an answer. */
export function AppealsBadge(): ReactNode {
  const { data = 0 } = useQuery(useTRPC().appeals.count.queryOptions(undefined, { refetchInterval: limits.pollMs }));
  return <CountBadge count={data} meaning="asked for more budget" />;
}
