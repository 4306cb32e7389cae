import type { ReactNode } from "react";
import type { Standing } from "@/features/budgets/words";
import { usePerson } from "@/features/shell/person";
import { AskButton } from "@/features/top-ups/ask-button";
import { TopUpButton } from "@/features/top-ups/top-up-button";

/** An admin has nobody to ask. */
export function GetMore({ standing }: { standing: Standing }): ReactNode {
  return usePerson().role === "admin" ? <TopUpButton standing={standing} /> : <AskButton budget={standing.name} />;
}
