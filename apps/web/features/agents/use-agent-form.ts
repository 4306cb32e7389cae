import { zodResolver } from "@hookform/resolvers/zod";
import { useEffect, useState } from "react";
import { type UseFormReturn, useForm } from "react-hook-form";
import { useCloseWarning } from "@/ui/form-drafts";
import { type Agent, type AgentValues, changedParts, reapply, toValues, ValidAgentValues } from "./agent-values";
import { type Draft, drafts } from "./drafts";

export interface AgentForm {
  form: UseFormReturn<AgentValues>;
  baseVersion: number;
  /** What has been edited. Empty when there is nothing to save. */
  edits: string[];
  /** What another admin has changed since these edits began, if anything. */
  conflict: string[] | undefined;
  discard(): void;
  keepEdits(): void;
  /** Starts afresh from the version that these edits became. */
  adopt(saved: Agent): void;
}

/** The editor's state: the form, what it started from, and its stored draft. */
export function useAgentForm(agent: Agent | undefined, blank: AgentValues): AgentForm {
  const name = agent?.name ?? "";
  const latest = agent ? snapshot(agent) : { version: 0, values: blank };
  const [draft] = useState(() => drafts.read(name));
  const [base, setBase] = useState(draft?.base ?? latest);
  const form = useForm<AgentValues>({
    resolver: zodResolver(ValidAgentValues),
    defaultValues: draft?.values ?? latest.values,
  });

  const values = form.watch();
  const edits = changedParts(base.values, values);
  const theirEdits = changedParts(base.values, latest.values);
  // Edits that the stored agent already holds are saved, even if the page was left before it heard so.
  const dirty = edits.length > 0 && changedParts(latest.values, values).length > 0;
  const behind = agent && (latest.version === base.version ? theirEdits.length > 0 : latest.version > base.version);

  function rebase(onto: Draft["base"], next = onto.values): void {
    form.reset(next);
    setBase(onto);
  }

  function adopt(saved: Agent): void {
    // Directly, because the form may have been left while it was saving.
    drafts.write(name, undefined);
    rebase(agent ? snapshot(saved) : latest);
  }

  useEffect(() => {
    if (behind && !dirty) rebase(latest);
    else drafts.write(name, dirty ? { base, values } : undefined);
  });
  useCloseWarning(dirty);

  return {
    form,
    baseVersion: base.version,
    edits,
    conflict: behind && dirty ? theirEdits : undefined,
    discard: () => rebase(latest),
    keepEdits: () => rebase(latest, reapply(base.values, values, latest.values)),
    adopt,
  };
}

function snapshot(agent: Agent): Draft["base"] {
  return { version: agent.version, values: toValues(agent.name, agent) };
}
