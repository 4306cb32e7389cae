import { useQueryClient } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";

/** Fetches the settings and the deliveries again. */
export function useRefresh(): () => Promise<void> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries(trpc.notifications.pathFilter());
}
