import { stringify } from "yaml";
import { currentAgents } from "../agents/lookup";
import { allConnectors, type DefinedConnector } from "../connectors/lookup";
import { McpDefinition } from "../connectors/mcp/schema";
import { ConnectorDefinition } from "../connectors/schema";
import { currentOrganisation, organisationInstructions } from "../organisation/lookup";
import type { Db, Service } from "../platform/service";
import { currentMask } from "../providers/mask";
import { entryOf } from "../providers/models";
import { currentRetention } from "../retention/store";
import { readSignIn } from "../sign-in/lookup";
import { currentWebAccess } from "../web/store";

const preface = `# Roundtrip's configuration, without secrets. Applied where it came from, it keeps the stored ones. Anywhere else, add
# the providers' apiKey, the connectors' headers and env, and the other passwords and secrets that were set.
`;

/** Everything that a config file can set, as a file that `applyConfig` takes. */
export async function exportConfig(service: Service): Promise<string> {
  const { config, mask } = await service.db.$transaction(
    async (tx) => ({ config: await readAll(service, tx), mask: await currentMask(service, tx) }),
    { isolationLevel: "RepeatableRead" },
  );
  const literally = (_key: unknown, value: unknown): unknown => {
    if (value instanceof Variable) return `\${${value.name}}`;
    return typeof value === "string" ? mask(value).text.replace(/\$\{[A-Za-z_][^{}]*\}/g, "$$$&") : value;
  };
  return preface + stringify(config, literally, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** Read from the environment when the file is applied. */
class Variable {
  constructor(readonly name: string) {}
}

async function readAll(service: Service, db: Db): Promise<object> {
  const byName = { orderBy: { name: "asc" } } as const;
  const users = await db.user.findMany({ where: { erasedAt: null, invited: false }, orderBy: { email: "asc" } });
  const { passwords, oidc } = await readSignIn(db, service.settings.secret);
  const { privateHosts, searchUrl } = await currentWebAccess(db);
  const channels = (await db.channel.findMany({ orderBy: { kind: "asc" } })).map(({ kind, enabled, settings }) => [
    kind,
    // Many receivers keep a secret in their address.
    kind === "webhook" ? { enabled, url: new Variable("WEBHOOK_URL") } : { enabled, ...Object(settings) },
  ]);
  return {
    organisation: { ...(await currentOrganisation(db)), instructions: await organisationInstructions(db) },
    retention: { days: (await currentRetention(db)).days ?? undefined },
    providers: (await db.provider.findMany(byName)).map(entryOf),
    users: users.map(({ email, role, groups, deactivatedAt }) => ({
      email,
      role,
      groups,
      active: deactivatedAt ? false : undefined,
    })),
    connectors: (await allConnectors(db)).map(connectorEntryOf),
    agents: (await currentAgents(db)).map(({ name, groups, definition }) => ({ name, groups, ...definition })),
    rules: (await db.rule.findMany(byName)).map(({ name, definition }) => ({ name, ...Object(definition) })),
    budgets: (await db.budget.findMany(byName)).map(({ name, definition }) => ({ name, ...Object(definition) })),
    notifications: Object.fromEntries(channels),
    signIn: { passwords, oidc: oidc ?? undefined },
    web: { privateHosts, searchUrl: searchUrl ?? undefined },
  };
}

/** Without `headers` and `env`, whose stored values are then kept. */
function connectorEntryOf(connector: DefinedConnector): object {
  const { name, kind } = connector;
  if (kind === "http") return { name, kind, ...ConnectorDefinition.omit({ headerNames: true }).parse(connector) };
  const { choices, ...definition } = McpDefinition.omit({ headerNames: true, envNames: true }).parse(connector);
  return { name, kind, ...definition, tools: choices };
}
