import { useEffect, useState } from "react";
import { z } from "zod";
import { formDrafts, useCloseWarning } from "@/ui/form-drafts";
import { blankValues, type Connector, ConnectorValues, changedParts, toValues } from "./connector-values";

const Base = z.object({ revision: z.string().optional(), values: ConnectorValues });
const Draft = z.object({ base: Base, values: ConnectorValues });
type Draft = z.infer<typeof Draft>;

export const drafts = formDrafts("connector", Draft);

export interface ConnectorForm {
  values: ConnectorValues;
  baseRevision: string | undefined;
  /** What has been edited. Empty when there is nothing to save. */
  edits: string[];
  /** Another admin has saved since these edits began. */
  hasConflict: boolean;
  change(values: Partial<ConnectorValues>): void;
  discard(): void;
  /** Lets the next save replace the other admin's. */
  keepEdits(): void;
  /** Starts afresh from what these edits became. */
  adopt(saved: Connector): void;
}

function startFrom(connector: Connector | undefined): Draft {
  const values = connector ? toValues(connector) : blankValues;
  return { base: { revision: connector?.revision, values }, values };
}

/** A secret that was typed stays out of the browser's storage, and has to be typed again after a reload. */
function withoutSecrets({ base, values }: Draft): Draft {
  const headers = values.headers.map((header) => ({ ...header, value: header.value && "" }));
  return { base, values: { ...values, headers } };
}

/** The editor's state: its values, what they started from, and their stored draft. */
export function useConnectorForm(connector: Connector | undefined): ConnectorForm {
  const name = connector?.name ?? "";
  const [draft, setDraft] = useState(() => drafts.read(name) ?? startFrom(connector));
  const { base, values } = draft;
  const edits = changedParts(base.values, values);
  const dirty = edits.length > 0;
  const behind = (connector?.revision ?? "") > (base.revision ?? "");
  if (behind && !dirty) setDraft(startFrom(connector));

  useEffect(() => drafts.write(name, dirty ? withoutSecrets(draft) : undefined), [name, dirty, draft]);
  useCloseWarning(dirty);

  return {
    values,
    baseRevision: base.revision,
    edits,
    hasConflict: behind && dirty,
    change: (changed) => setDraft((current) => ({ ...current, values: { ...current.values, ...changed } })),
    discard: () => setDraft(startFrom(connector)),
    keepEdits: () => setDraft({ base: startFrom(connector).base, values }),
    adopt(saved) {
      // Directly, because the form may have been left while it was saving.
      drafts.write(name, undefined);
      if (connector) setDraft(startFrom(saved));
    },
  };
}
