import { useSyncExternalStore } from "react";

/** False until the page's scripts run. Before that, a form would be submitted by the browser and lose what was typed. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  );
}

function subscribeToNothing(): () => void {
  return () => {};
}
