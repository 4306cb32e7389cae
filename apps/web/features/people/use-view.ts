import { useSearchParams } from "next/navigation";
import { setSearchParams } from "@/ui/search-params";

type Key = "view" | "search" | "role" | "status" | "person" | "group" | "invite";

interface View {
  get(key: Key): string;
  set(changes: Partial<Record<Key, string>>): void;
}

/** The screen's filters and selection, which live in the address. Empty stands for absent. */
export function useView(): View {
  const params = useSearchParams();
  return {
    get: (key) => params.get(key) ?? "",
    set: (changes) =>
      setSearchParams(Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, value || null]))),
  };
}
