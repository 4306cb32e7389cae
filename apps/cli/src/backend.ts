import {
  callOffStaleWork,
  install,
  isRightSecret,
  migrate,
  openService,
  readSettings,
  type Service,
  schemaState,
  settingNames,
} from "@roundtrip/service";
import type { Config, Variables } from "./config";
import type { Context } from "./context";
import { generatedSecret } from "./data-folder";
import { type Access, openDatabase, requireDatabase } from "./database";
import { errorMessage, Failure } from "./failure";
import { unlessAborted } from "./processes/wait";

export const wrongSecret =
  "The secret (ROUNDTRIP_SECRET, or else the file `secret` in the data folder) is not the one that this database uses. " +
  "Put that one back. If it is lost, run `roundtrip secret adopt`, and enter the stored keys again.";

/** Runs `use` with a migrated database. It receives the variables that the service needs, in any process. */
export async function withDatabase<T>(
  context: Context,
  access: Access,
  use: (variables: Variables) => Promise<T>,
): Promise<T> {
  const variables = await serviceVariables(context.config);
  const database = await openDatabase(context.config, access, context);
  try {
    await unlessAborted(applyMigrations(database.url, context), context.signal);
    return await use({ ...variables, DATABASE_URL: database.url });
  } finally {
    await database.close();
  }
}

/** Runs `use` with the service open in this process, and with what a fresh install starts with in place. */
export function withService<T>(variables: Variables, use: (service: Service) => Promise<T>): Promise<T> {
  return withAnySecret(variables, async (service) => {
    await install(service);
    if (!(await isRightSecret(service.db, service.settings.secret))) throw new Failure(wrongSecret);
    // In case a restore was broken off.
    await callOffStaleWork(service);
    return use(service);
  });
}

/** For the few commands that are of use when the secret is wrong. */
export async function withAnySecret<T>(variables: Variables, use: (service: Service) => Promise<T>): Promise<T> {
  const service = await openService(readSettings(variables));
  return use(service).finally(service.close);
}

/** Runs `use` with the database as it is: not migrated, and perhaps empty. */
export async function withBareDatabase<T>(context: Context, use: (url: string) => Promise<T>): Promise<T> {
  const database = await openDatabase(context.config, "visit", context);
  return use(database.url).finally(database.close);
}

/** For a command that people run before they upgrade, and which must therefore neither create nor migrate anything. */
export async function withCurrentDatabase<T>(context: Context, use: (variables: Variables) => Promise<T>): Promise<T> {
  await requireDatabase(context.config);
  const variables = await serviceVariables(context.config);
  return withBareDatabase(context, async (url) => {
    const state = await schemaState(url, context.installation.migrationsDir).catch((error: unknown) => {
      throw new Failure(errorMessage(error));
    });
    if (state === "current") return use({ ...variables, DATABASE_URL: url });
    throw new Failure(`The database is ${state}, and this command does not migrate it; run \`roundtrip start\` first.`);
  });
}

/** A bad variable is reported here, before the slow stages, when the embedded address is not yet known. */
export async function serviceVariables({ variables, url, dataDir, databaseUrl }: Config): Promise<Variables> {
  const own = {
    ...Object.fromEntries(settingNames.map((name) => [name, variables[name]])),
    ROUNDTRIP_URL: url,
    ROUNDTRIP_SECRET: variables.ROUNDTRIP_SECRET ?? (await generatedSecret(dataDir)),
  };
  readSettings({ ...own, DATABASE_URL: databaseUrl ?? "postgresql://localhost/postgres" });
  return own;
}

export async function applyMigrations(url: string, { installation, report }: Context): Promise<void> {
  const { length } = await migrate(url, installation.migrationsDir).catch((error: unknown) => {
    throw new Failure(`Cannot migrate the database: ${errorMessage(error)}`);
  });
  if (length > 0) report(`Applied ${length} ${length === 1 ? "migration" : "migrations"}`);
}
