import type { Model, Ports } from "@roundtrip/harness";
import { overflowToWorkspace, shellName } from "@roundtrip/tools";
import { type AgentDefinition, threadDefinition } from "../agents/lookup";
import { requireRunnable } from "../agents/models";
import { mountsOf } from "../folders/lookup";
import { replayOf } from "../forks/inheritance";
import { actionsOfKin } from "../forks/lineage";
import { aboutMounts, asOneText, standingInstructions } from "../instructions/standing";
import { deltaPublisher } from "../journal/delta-publisher";
import type { Lease } from "../journal/lease";
import { framesTopic } from "../journal/topics";
import { ledgerBudget } from "../ledger/port";
import type { Run } from "../platform/generated/client";
import { despiteOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { demoProviderName } from "../providers/demo";
import { agentMask, credentialsAround } from "../providers/mask";
import { availableModels, isOpenTo, splitModelRef } from "../providers/models";
import { openIfUsable, openModel } from "../providers/open-model";
import { providerPacer } from "../providers/pacer";
import { currentPolicy } from "../rules/policy";
import { aboutBeingSubagent, briefOf, shareOf } from "../subagents/brief";
import { requireUsableAgent } from "../threads/lookup";
import { toolsFor } from "./tools";

/** Wires one run to the service. Throws a ServiceError when its agent or its model is no longer there for it. */
export async function portsFor(service: Service, run: Run, lease: Lease): Promise<Omit<Ports, "journal">> {
  const { db, bus } = service;
  const [person, thread, credentials, mounts, models] = await Promise.all([
    db.user.findUniqueOrThrow({ where: { id: run.personId } }),
    db.thread.findUniqueOrThrow({ where: { id: run.threadId }, include: { agent: true } }),
    credentialsAround(service, run.personId),
    mountsOf(db, run),
    availableModels(db),
  ]);
  const { agent } = thread;
  requireUsableAgent(person, agent);

  // A run keeps the version that it started with, except for its limits: raising those is how it gets past a pause.
  const version = run.agentVersion ?? agent.version;
  const started = await threadDefinition(db, thread, version);
  const current = version === agent.version ? started : await threadDefinition(db, thread);
  if (thread.model !== null) requireRunnable(person, thread, current, models);
  const given = { ...started, model: thread.model ?? started.model };
  const definition = { ...given, cheaperModel: cheaperOf(given, (ref) => isOpenTo(person, models.get(ref))) };
  const { limits } = current;
  let tools = await toolsFor(service, run, { ...definition, limits });
  // A fork may go back to any version, and must not thereby get a tool that has been taken away.
  if (thread.kind !== "chat" && version !== agent.version) {
    const allowed = new Set((await toolsFor(service, run, current)).map(({ name }) => name));
    tools = tools.filter(({ name }) => allowed.has(name));
  }
  const has = (tool: string): boolean => tools.some(({ name }) => name === tool);
  if (has(shellName)) (await service.shell()).prepare();
  const { effort, fallbackModel } = definition;
  const [model, cheaperModel, fallback, standing, ofKin, replay] = await Promise.all([
    openModel(service, definition.model, { person, effort }),
    openIfUsable(service, definition.cheaperModel, { person }),
    openIfUsable(service, fallbackModel === definition.model ? undefined : fallbackModel, { person, effort }),
    standingInstructions(service, thread, person, definition),
    actionsOfKin(db, thread),
    replayOf(db, thread),
  ]);

  const brief = briefOf(run);
  function accessTo(model: Model): Pick<Ports, "model" | "budget" | "pacer"> {
    const claim = { provider: model.provider, personId: run.personId, lease };
    const budget = model.provider === demoProviderName ? undefined : ledgerBudget(service, { ...claim, effort });
    return { model, budget, pacer: providerPacer(service, claim) };
  }
  const acting = { personId: run.personId, threadId: thread.parentId ?? thread.id, agent: agent.name };
  return {
    agent: {
      name: agent.name,
      version,
      limits: brief ? shareOf(limits, brief) : limits,
      isSubagent: brief !== null,
      instructions: asOneText(standing, aboutMounts(mounts), brief ? aboutBeingSubagent(brief) : ""),
    },
    ...accessTo(model),
    cheaperModel,
    fallback: fallback && accessTo(fallback),
    tools,
    precedent: { ...ofKin, replay },
    rules: () => despiteOutage(() => currentPolicy(service, acting)),
    mask: agentMask(credentials, definition),
    overflow: has("read_file") ? overflowToWorkspace : null,
    onDelta: deltaPublisher(bus, run.threadId),
    onProgress: (progress) => void bus.publish(framesTopic(run.threadId), JSON.stringify(progress)),
  };
}

/** The thread may have moved to another provider, which must then get all of its requests. */
function cheaperOf({ model, cheaperModel }: AgentDefinition, isOpen: (ref: string) => boolean): string | undefined {
  const isSibling = cheaperModel && splitModelRef(cheaperModel).provider === splitModelRef(model).provider;
  return isSibling && isOpen(cheaperModel) ? cheaperModel : undefined;
}
