import { ban, matchesGlob } from "@roundtrip/harness";
import { fileKindsOf, selectToolNames, type ToolSet } from "@roundtrip/tools";
import { type DefinedAgent, mayUse } from "../agents/lookup";
import { type AgentEntry, nameKeyOf } from "../agents/schema";
import { allBudgets } from "../budgets/lookup";
import { amountOf, type BudgetEntry } from "../budgets/schema";
import { firstRequestNeeds, readSpenders, roomInWords, type Spenders } from "../budgets/warnings";
import { allConnectors, awaitsTools, type DefinedConnector } from "../connectors/lookup";
import { describedTools } from "../connectors/tools";
import { connectorWarnings } from "../connectors/warnings";
import { demoToolSets, isDemoAgent } from "../demo/catalog";
import type { Provider, User } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { needsKey } from "../providers/keys";
import { entryOf, modelsOf, splitModelRef } from "../providers/models";
import { type Audience, policyOf, type StoredRule } from "../rules/lookup";
import { readScene } from "../rules/scene";
import { type RuleChecker, ruleChecker } from "../rules/warnings";
import { warningsAboutBudgets } from "./budget-warnings";
import type { Path } from "./fields";
import type { Config } from "./read";
import { type Remark, within } from "./remarks";
import { withSuggestion } from "./suggest";

/** The installation as it is once the file is applied. */
export interface Applied {
  providers: Provider[];
  users: User[];
  hasSingleSignOn: boolean;
  agents: DefinedAgent[];
  rules: StoredRule[];
  connectors: DefinedConnector[];
  toolSets: ToolSet[];
  checkRule: RuleChecker;
  budgets: BudgetEntry[];
  spenders: Spenders;
}

export async function readApplied(tx: Db): Promise<Applied> {
  const scene = await readScene(tx);
  return {
    providers: await tx.provider.findMany(),
    users: await tx.user.findMany(),
    hasSingleSignOn: Boolean((await tx.signInSettings.findFirst())?.oidc),
    agents: scene.agents,
    rules: scene.rules,
    connectors: await allConnectors(tx),
    toolSets: scene.catalog.toolSets,
    checkRule: ruleChecker(scene),
    budgets: await allBudgets(tx),
    spenders: await readSpenders(tx),
  };
}

function toolNamesIn(toolSets: readonly ToolSet[]): string[] {
  return toolSets.flatMap((set) => set.tools);
}

/** What the file says that is valid, but will not do what its author expects. */
export function warningsFor(config: Config, applied: Applied): Remark[] {
  if (Object.values(config).every((section) => Object.keys(section ?? {}).length === 0)) {
    return [{ path: [], message: "The file names no providers, users, connectors, agents, rules or budgets." }];
  }
  return [
    ...config.providers.flatMap(({ name }, index) => providerWarnings(name, ["providers", index], applied)),
    ...signInWarnings(config, applied),
    ...config.connectors.flatMap((connector, index) => within(["connectors", index], connectorWarnings(connector))),
    ...config.agents.flatMap((agent, index) => missingToolWarnings(agent, ["agents", index, "tools"], applied)),
    ...config.agents.flatMap((agent, index) => smallLimitWarnings(agent, ["agents", index, "limits"], applied)),
    ...warningsAboutBudgets(config, applied.budgets, applied.spenders),
    ...deniedToolWarnings(config, applied),
    ...unaskedActionWarnings(config, applied),
    ...config.rules.flatMap((rule, index) =>
      within(["rules", index], applied.checkRule(rule, `The rule "${rule.name}"`)),
    ),
  ];
}

function providerWarnings(name: string, path: Path, applied: Applied): Remark[] {
  const provider = applied.providers.find((candidate) => candidate.name === name);
  const listed = new Set(provider && modelsOf(provider).map((model) => `${name}/${model.id}`));
  const messages = applied.agents
    .filter(({ definition: { model } }) => splitModelRef(model).provider === name && !listed.has(model))
    .map((agent) => `The agent "${agent.name}" cannot run until ${agent.definition.model} is listed here again.`);
  if (provider && provider.preset === "ollama" && entryOf(provider).models.some(({ contextTokens }) => !contextTokens))
    messages.push(
      "Ollama silently cuts a prompt to its window, which may be only 4,096 tokens. Give each model's as contextTokens.",
    );
  if (provider && !provider.sealedApiKey && needsKey(entryOf(provider)))
    messages.push(`The provider "${name}" has no key, so its agents cannot run. Add apiKey.`);
  return messages.map((message) => ({ path, message }));
}

function signInWarnings(config: Config, { users, hasSingleSignOn }: Applied): Remark[] {
  // That section has warnings of its own, which take single sign-on into account.
  if (config.signIn || hasSingleSignOn) return [];
  const index = config.users.findIndex((user) => user.role === "admin");
  if (index < 0 || users.some((user) => user.role === "admin" && user.passwordHash)) return [];
  return [{ path: ["users", index], message: "No admin has a password, so none can sign in with a browser." }];
}

function missingToolWarnings({ name, model, tools }: AgentEntry, path: Path, applied: Applied): Remark[] {
  const toolSets = [...applied.toolSets, ...(isDemoAgent({ name, model }) ? demoToolSets : [])];
  const choices = [...toolSets.map((set) => set.name), ...toolNamesIn(toolSets)];
  return tools.flatMap((pattern, index) => {
    if (selectToolNames([pattern], toolSets).length > 0 || awaitsTools(pattern, toolSets)) return [];
    const message = `The agent "${name}" lists "${pattern}", but there is no such tool.`;
    return [{ path: [...path, index], message: withSuggestion(message, pattern, choices) }];
  });
}

function smallLimitWarnings(agent: AgentEntry, path: Path, { spenders }: Applied): Remark[] {
  const model = spenders.models.get(agent.model);
  return (["usd", "tokens"] as const).flatMap((unit) => {
    if (!model || agent.limits[unit] === undefined) return [];
    const needs = firstRequestNeeds(agent, model, unit);
    if (amountOf({ [unit]: agent.limits[unit] }) >= needs) return [];
    return [
      { path: [...path, unit], message: `Runs of "${agent.name}" may pause at once: ${roomInWords(needs, unit)}.` },
    ];
  });
}

function deniedToolWarnings(config: Config, { agents, rules, users, toolSets }: Applied): Remark[] {
  const positions = new Map(config.agents.map(({ name }, index) => [nameKeyOf(name), index]));

  return agents.flatMap((agent) => {
    const allows = (person: Audience, tool: string): boolean =>
      !ban(policyOf(person, rules, agent.name), { tool, fileKinds: fileKindsOf(tool) });
    const index = positions.get(agent.nameKey);
    const cause = config.rules.length > 0 ? "rules" : "connectors";
    if (index === undefined && config[cause].length === 0) return [];
    // The newcomer stands for people who are yet to be added, so that a file without users gets no false alarm.
    const newcomer = { email: "", groups: agent.groups };
    const denied = selectToolNames(agent.definition.tools, toolSets).filter(
      (tool) => !allows(newcomer, tool) && !users.some((user) => mayUse(user, agent) && allows(user, tool)),
    );
    if (denied.length === 0) return [];
    const message = `Nobody may use ${denied.join(", ")} with the agent "${agent.name}". Change the rules, or its tools.`;
    return [{ path: index === undefined ? [cause] : ["agents", index, "tools"], message }];
  });
}

/** It holds back no action in a thread that is free of untrusted text. */
function sparesActions({ afterUntrusted, outside, address }: StoredRule): boolean {
  return afterUntrusted === true || outside === false || address !== undefined;
}

/** A pattern that was meant for other tools, such as `*_file`, also matches a connector's `drive.delete_file`. */
function unaskedActionWarnings(config: Config, { connectors, rules }: Applied): Remark[] {
  const forEveryone = policyOf({ email: "", groups: [] }, rules);
  const isHeld = (tool: string): boolean =>
    forEveryone.some((rule) => rule.effect !== "allow" && !sparesActions(rule) && matchesGlob(rule.tool, tool));

  return connectors.flatMap((connector) => {
    const { name } = connector;
    const actions = describedTools(connector)
      .filter(({ effect }) => effect === "outside")
      .flatMap(({ ruleName }) => ruleName ?? []);
    const connectorIndex = config.connectors.findIndex((entry) => entry.name === name);
    const broad = rules.filter(
      ({ effect, tool, outside, address }) =>
        effect === "allow" && outside !== false && !address && !tool.startsWith(`${name}.`),
    );
    return broad.flatMap((rule) => {
      const ruleIndex = config.rules.findIndex((entry) => entry.name === rule.name);
      const unasked = actions.filter((action) => matchesGlob(rule.tool, action) && !isHeld(action));
      if (unasked.length === 0 || (ruleIndex < 0 && connectorIndex < 0)) return [];
      const fix = "If that is not meant, narrow the rule, or add one that asks.";
      const message = `The rule "${rule.name}" does not name ${name}, but lets ${unasked.join(", ")} act without asking. ${fix}`;
      return [{ path: ruleIndex < 0 ? ["connectors", connectorIndex] : ["rules", ruleIndex, "tool"], message }];
    });
  });
}
