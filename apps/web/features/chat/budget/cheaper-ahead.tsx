import { ArrowDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { spentShare } from "@/features/budgets/words";
import { limits } from "@/ui/limits";
import { useMyBudgets } from "./use-my-budgets";

const providerOf = (ref: string): string => ref.slice(0, ref.indexOf("/") + 1);

/** Says before a message is sent that a budget may move it from `model`. The worker decides, by the request's price. */
export function CheaperAhead({ model }: { model: string }): ReactNode {
  const provider = providerOf(model);
  const moving = useMyBudgets().find(
    ({ cheaperModel = model, ...standing }) =>
      cheaperModel !== model && cheaperModel.startsWith(provider) && spentShare(standing) >= limits.budgetCheaperShare,
  );
  if (!moving || moving.left === 0) return null;
  return (
    <p className="flex gap-1.5 px-1 text-meta text-text-2 wrap-anywhere">
      <ArrowDownRight aria-hidden className="mt-0.5 size-3 shrink-0" />
      To make “{moving.name}” last, {moving.cheaperModel?.slice(provider.length)} answers where it costs less.
    </p>
  );
}
