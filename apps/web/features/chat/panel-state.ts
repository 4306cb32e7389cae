import { useSearchParams } from "next/navigation";
import { setSearchParams } from "@/ui/search-params";

export const panelTabs = ["requests", "files", "context"] as const;
export type PanelTab = (typeof panelTabs)[number];

export interface PanelState {
  /** Null leaves it to the width of the screen. */
  panel: PanelTab | "closed" | null;
  /** What is unfolded: a request as given by `requestKey`, a run's cost by its id, or `wholeThreadKey`. */
  request: string | null;
  /** The previewed file's path. */
  file: string | null;
  /** The run whose changes to files are shown. */
  changes: string | null;
}

export const wholeThreadKey = "thread";

export function requestKey({ runId, request }: { runId: string; request: number }): string {
  return `${runId}.${request}`;
}

export function usePanelState(): PanelState {
  const search = useSearchParams();
  const panel = search.get("panel");
  return {
    panel: panel === "closed" ? panel : (panelTabs.find((tab) => tab === panel) ?? null),
    request: search.get("request"),
    file: search.get("file"),
    changes: search.get("changes"),
  };
}

export function setPanelState(change: Partial<PanelState>): void {
  setSearchParams(change);
}
