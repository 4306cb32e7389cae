import type { Ports } from "@roundtrip/harness";
import { type Mount, overflowToWorkspace, shellName } from "@roundtrip/tools";
import { agentDefinition } from "../agents/lookup";
import { mountsOf } from "../folders/lookup";
import { deltaPublisher } from "../journal/delta-publisher";
import type { Lease } from "../journal/lease";
import { ledgerBudget } from "../ledger/port";
import type { Run } from "../platform/generated/client";
import { despiteOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { isDemoModel } from "../providers/demo";
import { agentMask, heldCredentials } from "../providers/mask";
import { openModel } from "../providers/open-model";
import { providerPacer } from "../providers/pacer";
import { currentPolicy } from "../rules/policy";
import { requireUsableAgent } from "../threads/lookup";
import { toolsFor } from "./tools";

/** Wires one run to the service. Throws a ServiceError when its agent or its model is no longer there for it. */
export async function portsFor(service: Service, run: Run, lease: Lease): Promise<Omit<Ports, "journal">> {
  const { db, bus } = service;
  const [person, { agent }, credentials, mounts] = await Promise.all([
    db.user.findUniqueOrThrow({ where: { id: run.personId } }),
    db.thread.findUniqueOrThrow({ where: { id: run.threadId }, select: { agent: true } }),
    heldCredentials(service),
    mountsOf(db, run),
  ]);
  requireUsableAgent(person, agent);

  // A run keeps the version that it started with, except for its limits: raising those is how it gets past a pause.
  const version = run.agentVersion ?? agent.version;
  const definition = await agentDefinition(db, agent.id, version);
  const { limits } = version === agent.version ? definition : await agentDefinition(db, agent.id, agent.version);
  const tools = await toolsFor(service, run, definition);
  if (tools.some(({ name }) => name === shellName)) (await service.shell()).prepare();
  const model = await openModel(service, definition.model);
  const claim = { provider: model.provider, personId: run.personId, lease };
  return {
    agent: { name: agent.name, version, instructions: definition.instructions + aboutMounts(mounts), limits },
    model,
    budget: isDemoModel(definition.model) ? undefined : ledgerBudget(service, claim),
    pacer: providerPacer(service, claim),
    tools,
    rules: () => despiteOutage(() => currentPolicy(service, { ...run, agent: agent.name })),
    mask: agentMask(credentials, definition),
    overflow: tools.some(({ name }) => name === "read_file") ? overflowToWorkspace : null,
    onDelta: deltaPublisher(bus, run.threadId),
  };
}

function aboutMounts(mounts: readonly Mount[]): string {
  if (mounts.length === 0) return "";
  const lines = mounts.map(
    ({ path, writable }) => `\n- ${JSON.stringify(path)}, ${writable ? "writable" : "read-only"}`,
  );
  return `\n\nThese folders are mounted in the workspace. They outlive this conversation, and others may change them:${lines.join("")}`;
}
