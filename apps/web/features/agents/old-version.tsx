"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { formatDateTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { agentPath } from "@/ui/paths";
import { type Agent, type AgentVersion, toValues } from "./agent-values";
import { DefinitionView } from "./definition-view";
import { drafts } from "./drafts";

export function OldVersion({ agent, version }: { agent: Agent; version: AgentVersion }): ReactNode {
  const router = useRouter();
  const isAdmin = usePerson().role === "admin";
  const [confirming, setConfirming] = useState(false);

  function restore(): void {
    // Groups belong to the agent, not to a version, so they stay as they are.
    const values = toValues(agent.name, { ...version.definition, groups: agent.groups });
    drafts.write(agent.name, { base: { version: agent.version, values: toValues(agent.name, agent) }, values });
    router.push(agentPath(agent.name));
  }

  const actions = (
    <>
      <Button asChild size="sm">
        <Link href={agentPath(agent.name)}>Back to current</Link>
      </Button>
      {isAdmin && (
        <Button size="sm" variant="primary" onClick={() => (drafts.read(agent.name) ? setConfirming(true) : restore())}>
          Restore into the form
        </Button>
      )}
    </>
  );

  return (
    <DefinitionView definition={version.definition}>
      <Notice action={actions}>
        Version {version.version}, saved {formatDateTime(version.createdAt)}.
      </Notice>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Replace your unsaved edits?"
        description={`The form holds edits that are not saved. Version ${version.version} will take their place.`}
        confirmLabel="Replace edits"
        onConfirm={restore}
      />
    </DefinitionView>
  );
}
