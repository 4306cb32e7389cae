import { currentAgents } from "../agents/lookup";
import { type Providers, readProviders, storeAgent } from "../agents/store";
import { storeBudget } from "../budgets/store";
import { storeConnector } from "../connectors/store";
import { storeMail, storeWebhook } from "../notifications/channels";
import type { NotificationsEntry } from "../notifications/schema";
import { storeOrganisation, withMaskedInstructions } from "../organisation/store";
import { enforceAccess } from "../people/enforce";
import { activeAdmin, type HashedUser, hasAdmin, storeUser, withHashedPassword } from "../people/store";
import type { Db, Service } from "../platform/service";
import { splitModelRef } from "../providers/models";
import { storeProvider } from "../providers/store";
import { droppedSettings } from "../providers/warnings";
import { storeRetention } from "../retention/store";
import { storeRule } from "../rules/store";
import { installWithin } from "../setup/install";
import { signInWarnings, storeSignIn } from "../sign-in/store";
import { storeWebAccess } from "../web/store";
import type { Environment } from "./conform";
import { FieldError, type Path } from "./fields";
import { type Config, readConfig } from "./read";
import { inLineOrder, type Remark, refusal } from "./remarks";
import { configure, type Outcome } from "./transaction";
import { readApplied, warningsFor } from "./warnings";

export interface ApplyResult {
  changes: string[];
  warnings: string[];
}

interface Tally {
  changes: string[];
  problems: Remark[];
}

/** Creates or updates what a config file names, all or nothing. A dry run does the same work and undoes it. */
export async function applyConfig(
  service: Service,
  bytes: Uint8Array,
  { env, dryRun = false }: { env: Environment; dryRun?: boolean },
): Promise<ApplyResult> {
  const { config, locate, warnings } = readConfig(bytes, env);
  const users = await Promise.all(config.users.map((user) => withHashedPassword(service.db, user)));

  const { changes, applied, remarks } = await configure(service, async (tx) => {
    await tx.$executeRaw`SAVEPOINT unchanged`;
    await installWithin(service, tx);
    const dropped = await droppedSettings(tx, config.providers);
    const { changes, problems } = await storeAll(service, tx, { ...config, users });
    if (problems.length > 0) throw refusal(problems.map(locate));
    const applied = await readApplied(tx);
    const remarks = config.signIn ? await signInWarnings(tx, service.settings.secret) : [];
    if (dryRun) await tx.$executeRaw`ROLLBACK TO SAVEPOINT unchanged`;
    return { changes, applied, remarks: [...dropped, ...remarks] };
  });
  if (!dryRun) await enforceAccess(service);
  return {
    changes,
    warnings: inLineOrder([...warnings, ...[...warningsFor(config, applied), ...remarks].map(locate)]),
  };
}

async function storeAll(service: Service, tx: Db, config: Config & { users: HashedUser[] }): Promise<Tally> {
  const tally: Tally = { changes: [], problems: [] };
  const { secret } = service.settings;
  const admins = await tx.user.findMany({ where: activeAdmin, select: { email: true } });

  await storeEach(tally, "provider", config.providers, (provider) =>
    storeProvider(tx, "command line", secret, provider),
  );
  await storeEach(tally, "connector", config.connectors, (connector) =>
    storeConnector(tx, "command line", secret, connector),
  );
  if (config.notifications) await storeNotifications(tally, tx, secret, config.notifications);
  // Read now, so that the file's agents can use its models, and its secrets are masked in their instructions.
  const providers = await readProviders(service, tx);
  await storeEach(tally, "user", config.users, (user) => storeUser(tx, "command line", user));
  await storeEach(
    tally,
    "agent",
    config.agents,
    async (agent) => (await storeAgent(tx, "command line", providers, agent)).outcome,
  );
  await storeEach(tally, "rule", config.rules, (rule) => storeRule(tx, "command line", rule));
  await storeEach(tally, "budget", config.budgets, (budget) => storeBudget(tx, "command line", budget, service.now()));
  const { signIn, web, retention } = config;
  const organisation = config.organisation && (await withMaskedInstructions(service, tx, config.organisation));
  if (organisation)
    await storeOne(tally, "organisation", ["organisation"], () => storeOrganisation(tx, "command line", organisation));
  if (signIn)
    await storeOne(tally, "sign-in settings", ["signIn"], () => storeSignIn(tx, "command line", secret, signIn));
  if (web) await storeOne(tally, "web access", ["web"], () => storeWebAccess(tx, "command line", web));
  if (retention) await storeOne(tally, "retention", ["retention"], () => storeRetention(tx, "command line", retention));

  const formerAdmin = config.users.findIndex((user) => admins.some(({ email }) => email === user.email));
  if (formerAdmin >= 0 && !(await hasAdmin(tx))) {
    const isDemoted = config.users[formerAdmin]?.role !== "admin";
    const [field, verb, kept] = isDemoted ? ["role", "demote", "admin"] : ["active", "deactivate", "true"];
    const message = `This would ${verb} the last admin. Keep ${field}: ${kept} here, or make someone else an admin.`;
    tally.problems.push({ path: ["users", formerAdmin, field], message });
  }
  tally.problems.push(...(await lostPrices(tx, config, providers)));
  return tally;
}

async function storeEach<Entry extends { name: string } | { email: string }>(
  tally: Tally,
  kind: "provider" | "connector" | "user" | "agent" | "rule" | "budget",
  entries: readonly Entry[],
  store: (entry: Entry) => Promise<Outcome>,
): Promise<void> {
  for (const [index, entry] of entries.entries()) {
    await storeOne(tally, `${kind} ${"name" in entry ? entry.name : entry.email}`, [`${kind}s`, index], () =>
      store(entry),
    );
  }
}

async function storeOne(tally: Tally, label: string, path: Path, store: () => Promise<Outcome>): Promise<void> {
  try {
    const outcome = await store();
    if (outcome !== "unchanged") tally.changes.push(`${outcome === "created" ? "create" : "update"} ${label}`);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    tally.problems.push({ path: [...path, ...error.path], message: error.message });
  }
}

async function storeNotifications(
  tally: Tally,
  tx: Db,
  secret: string,
  { mail, webhook }: NotificationsEntry,
): Promise<void> {
  const store = (kind: string, change: () => Promise<Outcome>): Promise<void> =>
    storeOne(tally, `notifications ${kind}`, ["notifications", kind], change);
  if (mail) await store("mail", () => storeMail(tx, "command line", secret, mail));
  if (webhook) await store("webhook", () => storeWebhook(tx, "command line", secret, webhook));
}

/** Taking a model's price away would lift the spending limit of agents that the file does not even name. */
async function lostPrices(tx: Db, config: Config, { models }: Providers): Promise<Remark[]> {
  return (await currentAgents(tx)).flatMap(({ name, definition: { model, limits } }) => {
    const index = config.providers.findIndex((provider) => provider.name === splitModelRef(model).provider);
    if (index < 0 || limits.usd === undefined || models.get(model)?.price !== null) return [];
    const message = `The agent "${name}" has a limit in dollars, so ${model} needs usdPerMillionTokens. Add them.`;
    return [{ path: ["providers", index, "models"], message }];
  });
}
