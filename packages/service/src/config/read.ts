import { z } from "zod";
import { AgentEntry, nameKeyOf } from "../agents/schema";
import { BudgetEntry } from "../budgets/schema";
import { AnyConnectorEntry } from "../connectors/entry";
import { limits } from "../limits";
import { NotificationsEntry } from "../notifications/schema";
import { OrganisationEntry } from "../organisation/schema";
import { UserEntry } from "../people/schema";
import { ProviderEntry } from "../providers/schema";
import { RetentionEntry } from "../retention/store";
import { RuleEntry } from "../rules/schema";
import { SignInEntry } from "../sign-in/schema";
import { WebEntry } from "../web/schema";
import { conform, type Environment } from "./conform";
import { figure, noRepeats, type Path } from "./fields";
import { refusal } from "./remarks";
import { parseSource, type Source } from "./source";

function section<Entry extends z.ZodType>(
  entry: Entry,
  keyOf: (entry: z.output<Entry>) => string,
): z.ZodDefault<z.ZodArray<Entry>> {
  const max = limits.configSectionEntriesMax;
  return z
    .array(entry)
    .max(max, `A section can have at most ${figure(max)} entries. Split the file, and apply each part.`)
    .default([])
    .superRefine(noRepeats(keyOf));
}

const Config = z
  .object({
    providers: section(ProviderEntry, (provider) => provider.name),
    users: section(UserEntry, (user) => user.email),
    connectors: section(AnyConnectorEntry, (connector) => connector.name),
    agents: section(AgentEntry, (agent) => nameKeyOf(agent.name)),
    rules: section(RuleEntry, (rule) => rule.name),
    budgets: section(BudgetEntry, (budget) => nameKeyOf(budget.name)),
    organisation: OrganisationEntry.optional(),
    retention: RetentionEntry.optional(),
    notifications: NotificationsEntry.optional(),
    signIn: SignInEntry.optional(),
    web: WebEntry.optional(),
  })
  .prefault({});
export type Config = z.output<typeof Config>;

/** Everything that can be checked without the database. It reports all the problems it finds at once. */
export function readConfig(
  bytes: Uint8Array,
  env: Environment,
): Pick<Source, "locate" | "warnings"> & { config: Config } {
  const source = parseSource(bytes);
  const { locate, warnings } = source;
  const { value: conformed, problems } = conform(source, Config, env);
  const parsed = Config.safeParse(conformed);
  if (parsed.success && problems.length === 0) return { config: parsed.data, locate, warnings };

  const keyOf = (path: Path): string => path.join(".");
  const reported = new Set(problems.map(({ path }) => keyOf(path)));
  // A map that has lost a misspelt key is not also blamed for lacking it.
  const maimed = new Set(problems.map(({ path }) => keyOf(path.slice(0, -1))));
  const isNew = ({ path, code }: z.core.$ZodIssue): boolean =>
    !reported.has(keyOf(path)) && !(code === "custom" && maimed.has(keyOf(path)));
  const issues = parsed.error?.issues.filter(isNew) ?? [];
  throw refusal([...problems, ...issues].map(locate));
}
