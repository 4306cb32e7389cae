import { useEffect, useState } from "react";
import { z } from "zod";
import { formDrafts, useCloseWarning } from "@/ui/form-drafts";
import { type FieldsProps, type Settings, toValues, Values } from "./values";

const Draft = z.object({ baseRevision: z.string(), values: Values });

const drafts = formDrafts("sign-in", Draft);

export interface SettingsForm extends FieldsProps {
  baseRevision: string;
  isDirty: boolean;
  discard(): void;
}

/** Without edits, the form shows whatever is stored. */
export function useSettingsForm(settings: Settings): SettingsForm {
  const [draft, setDraft] = useState(() => drafts.read(""));
  const stored = toValues(settings);
  const { baseRevision, values } = draft ?? { baseRevision: settings.revision, values: stored };

  // A secret that was typed stays out of the browser's storage.
  useEffect(() => drafts.write("", draft && { ...draft, values: { ...draft.values, clientSecret: "" } }), [draft]);
  useCloseWarning(draft !== undefined);

  function change(changed: Partial<Values>): void {
    const next = { ...values, ...changed };
    setDraft(JSON.stringify(next) === JSON.stringify(stored) ? undefined : { baseRevision, values: next });
  }
  return { values, change, baseRevision, isDirty: draft !== undefined, discard: () => setDraft(undefined) };
}
