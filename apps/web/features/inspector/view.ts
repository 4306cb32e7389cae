import { useSearchParams } from "next/navigation";
import type { RunPlace } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";

export const tabs = ["readable", "changes", "raw", "reply", "comments"] as const;
export type Tab = (typeof tabs)[number];

/** What the address selects. Without a request, the inspector follows the latest. */
export interface View {
  request: number | null;
  tab: Tab;
  block: number | null;
  call: string | null;
  phrase: string;
}

export function useView(): View {
  const params = useSearchParams();
  const numberAt = (name: string): number | null =>
    /^\d{1,9}$/.test(params.get(name) ?? "") ? Number(params.get(name)) : null;
  return {
    ...{ request: numberAt("request"), block: numberAt("block"), call: params.get("call") },
    tab: tabs.find((tab) => tab === params.get("tab")) ?? "readable",
    phrase: params.get("phrase") ?? "",
  };
}

/** A call is shown with the reply that made it, and a block among the readable ones. Otherwise the tab stays. */
export function select({ request, block, call, tab }: RunPlace): void {
  const shown = tab ?? (call ? "reply" : block === undefined ? undefined : "readable");
  setSearchParams({
    request: `${request}`,
    block: block?.toString() ?? null,
    call: call ?? null,
    ...(shown && { tab: shown }),
  });
}
