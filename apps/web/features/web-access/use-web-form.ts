import { useEffect, useState } from "react";
import { z } from "zod";
import { formDrafts, useCloseWarning } from "@/ui/form-drafts";
import type { Outputs } from "@/ui/trpc";

export type WebAccess = Outputs["web"]["get"];

const Values = z.object({ hosts: z.string(), searchUrl: z.string() });
type Values = z.output<typeof Values>;

const drafts = formDrafts("web", Values);

export interface WebForm {
  values: Values;
  /** The values as the server takes them. */
  entry: { privateHosts: string[]; searchUrl: string | undefined };
  isDirty: boolean;
  change(changed: Partial<Values>): void;
  discard(): void;
}

/** Without edits, the form shows whatever is stored. */
export function useWebForm({ privateHosts, searchUrl }: WebAccess): WebForm {
  const [draft, setDraft] = useState(() => drafts.read(""));
  const stored = { hosts: privateHosts.join("\n"), searchUrl: searchUrl ?? "" };
  const values = draft ?? stored;
  useEffect(() => drafts.write("", draft), [draft]);
  useCloseWarning(draft !== undefined);

  function change(changed: Partial<Values>): void {
    const next = { ...values, ...changed };
    setDraft(next.hosts === stored.hosts && next.searchUrl === stored.searchUrl ? undefined : next);
  }
  // Commas too, for a list that is pasted from NO_PROXY.
  const entry = { privateHosts: values.hosts.match(/[^\s,]+/g) ?? [], searchUrl: values.searchUrl.trim() || undefined };
  return { values, entry, isDirty: draft !== undefined, change, discard: () => setDraft(undefined) };
}
