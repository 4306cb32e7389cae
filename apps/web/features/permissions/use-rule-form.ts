import { useEffect, useState } from "react";
import { z } from "zod";
import { formDrafts, useCloseWarning } from "@/ui/form-drafts";
import { RuleValues, toDraft, toValues } from "./rule-values";
import type { ListedRule } from "./types";

const Draft = z.object({ baseVersion: z.number().optional(), base: RuleValues, values: RuleValues });
type Draft = z.infer<typeof Draft>;

export const drafts = formDrafts("rule", Draft);

export interface RuleForm extends Draft {
  isDirty: boolean;
  /** What another admin has done to the rule since these edits began. */
  conflict: "changed" | "removed" | undefined;
  change(values: Partial<RuleValues>): void;
  discard(): void;
  /** Lets the next save replace the other admin's version, or bring the rule back. */
  keepEdits(): void;
}

/** Parsed first, which puts the keys in one order. */
function textOf(values: RuleValues): string {
  return JSON.stringify(toDraft(RuleValues.parse(values)));
}

/** `name` is empty for a new rule. `fresh` is what the form starts from while no rule is stored. */
export function useRuleForm(name: string, stored: ListedRule | undefined, fresh: RuleValues): RuleForm {
  const base = stored ? toValues(stored.rule) : fresh;
  const latest: Draft = { baseVersion: stored?.version, base, values: base };
  const [draft, setDraft] = useState(() => drafts.read(name) ?? latest);
  // Edits that the stored rule already holds are saved, whoever saved them.
  const isDirty = [draft.base, ...(stored ? [base] : [])].every((other) => textOf(other) !== textOf(draft.values));
  const isBehind = draft.baseVersion !== stored?.version;
  if (isBehind && !isDirty) setDraft(latest);

  useEffect(() => drafts.write(name, isDirty ? draft : undefined), [name, isDirty, draft]);
  useCloseWarning(isDirty);

  return {
    ...draft,
    isDirty,
    conflict: isBehind && isDirty ? (stored ? "changed" : "removed") : undefined,
    change: (changed) => setDraft((current) => ({ ...current, values: { ...current.values, ...changed } })),
    discard() {
      // Directly, because the panel may close before any effect runs.
      drafts.write(name, undefined);
      setDraft(latest);
    },
    keepEdits: () => setDraft({ ...latest, values: draft.values }),
  };
}
