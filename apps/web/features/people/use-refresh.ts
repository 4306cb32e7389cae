import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";

/** Reloads everything on screen after a change to people, the layout included: admins can change themselves. */
export function useRefresh(): () => Promise<void> {
  const queryClient = useQueryClient();
  const router = useRouter();
  return async () => {
    router.refresh();
    await queryClient.invalidateQueries();
  };
}
