import type { Model, Ports } from "@roundtrip/harness";
import { overflowToWorkspace, shellName } from "@roundtrip/tools";
import { type AgentDefinition, threadDefinition } from "../agents/lookup";
import { mountsOf } from "../folders/lookup";
import { replayOf } from "../forks/inheritance";
import { actionsOfKin } from "../forks/lineage";
import { aboutMounts, asOneText, standingInstructions } from "../instructions/standing";
import { deltaPublisher } from "../journal/delta-publisher";
import type { Lease } from "../journal/lease";
import { ledgerBudget } from "../ledger/port";
import { ServiceError } from "../platform/errors";
import type { Run } from "../platform/generated/client";
import { despiteOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { isDemoModel } from "../providers/demo";
import { agentMask, heldCredentials } from "../providers/mask";
import { splitModelRef } from "../providers/models";
import { openModel } from "../providers/open-model";
import { providerPacer } from "../providers/pacer";
import { currentPolicy } from "../rules/policy";
import { aboutBeingSubagent, briefOf, shareOf } from "../subagents/brief";
import { requireUsableAgent } from "../threads/lookup";
import { toolsFor } from "./tools";

/** Wires one run to the service. Throws a ServiceError when its agent or its model is no longer there for it. */
export async function portsFor(service: Service, run: Run, lease: Lease): Promise<Omit<Ports, "journal">> {
  const { db, bus } = service;
  const [person, thread, credentials, mounts] = await Promise.all([
    db.user.findUniqueOrThrow({ where: { id: run.personId } }),
    db.thread.findUniqueOrThrow({ where: { id: run.threadId }, include: { agent: true } }),
    heldCredentials(service),
    mountsOf(db, run),
  ]);
  const { agent } = thread;
  requireUsableAgent(person, agent);

  // A run keeps the version that it started with, except for its limits: raising those is how it gets past a pause.
  const version = run.agentVersion ?? agent.version;
  const given = await threadDefinition(db, thread, version);
  const definition = { ...given, cheaperModel: cheaperOf(given) };
  const current = version === agent.version ? definition : await threadDefinition(db, thread);
  const { limits } = current;
  let tools = await toolsFor(service, run, { ...definition, limits });
  // A fork may go back to any version, and must not thereby get a tool that has been taken away.
  if (thread.kind !== "chat" && version !== agent.version) {
    const allowed = new Set((await toolsFor(service, run, current)).map(({ name }) => name));
    tools = tools.filter(({ name }) => allowed.has(name));
  }
  const has = (tool: string): boolean => tools.some(({ name }) => name === tool);
  if (has(shellName)) (await service.shell()).prepare();
  const [model, cheaperModel, standing, ofKin, replay] = await Promise.all([
    openModel(service, definition.model),
    openIfConnected(service, definition.cheaperModel),
    standingInstructions(service, thread, person, definition),
    actionsOfKin(db, thread),
    replayOf(db, thread),
  ]);

  const brief = briefOf(run);
  const claim = { provider: model.provider, personId: run.personId, lease };
  const acting = { personId: run.personId, threadId: thread.parentId ?? thread.id, agent: agent.name };
  return {
    agent: {
      ...{ name: agent.name, version, limits: brief ? shareOf(limits, brief) : limits, isSubagent: brief !== null },
      instructions: asOneText(standing, aboutMounts(mounts), brief ? aboutBeingSubagent(brief) : ""),
    },
    ...{ model, cheaperModel, tools, precedent: { ...ofKin, replay } },
    budget: isDemoModel(definition.model) ? undefined : ledgerBudget(service, claim),
    pacer: providerPacer(service, claim),
    rules: () => despiteOutage(() => currentPolicy(service, acting)),
    mask: agentMask(credentials, definition),
    overflow: has("read_file") ? overflowToWorkspace : null,
    onDelta: deltaPublisher(bus, run.threadId),
  };
}

/** A fork or a trial may have moved to another provider, which must then get all of its requests. */
function cheaperOf({ model, cheaperModel }: AgentDefinition): string | undefined {
  return cheaperModel && splitModelRef(cheaperModel).provider === splitModelRef(model).provider
    ? cheaperModel
    : undefined;
}

/** Without its cheaper model, a run writes its summaries with its own. */
async function openIfConnected(service: Service, ref: string | undefined): Promise<Model | null> {
  if (!ref) return null;
  return openModel(service, ref).catch((error: unknown) =>
    error instanceof ServiceError ? null : Promise.reject(error),
  );
}
