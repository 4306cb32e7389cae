import { readFile } from "node:fs/promises";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import pg from "pg";
import { migrate } from "../../packages/service/src/platform/migrate";
import { migrationsDir, schemaFile } from "../paths";
import { CatalogAdapter } from "./catalog-adapter";
import { startTemporaryPostgres } from "./temporary";

/** The SQL that takes a fully migrated database to the Prisma schema, or null if they agree. */
export async function schemaDiff(): Promise<string | null> {
  const postgres = await startTemporaryPostgres();
  const pool = new pg.Pool({ connectionString: postgres.url, max: 1 });
  // The server may stop before the pool's socket has closed.
  pool.on("error", () => {});
  try {
    await migrate(postgres.url, migrationsDir);
    return await diffAgainst(pool, await readFile(schemaFile, "utf8"));
  } finally {
    await pool.end();
    await postgres.close();
  }
}

async function diffAgainst(pool: pg.Pool, schema: string): Promise<string | null> {
  const adapter = bindMigrationAwareSqlAdapterFactory(new CatalogAdapter(pool));
  const engine = await (await loadEngine()).new({ datamodels: [["schema.prisma", schema]] }, () => {}, adapter);
  const files = [{ path: "schema.prisma", content: schema }];
  const { exitCode, stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    filters: { externalTables: [], externalEnums: [] },
    script: true,
    exitCode: true,
  });
  if (exitCode === 0) return null;
  if (!stdout) throw new Error("The schema engine found a difference but gave no SQL for it.");
  return stdout;
}

interface Bindings extends WebAssembly.ModuleImports {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

/** Prisma's schema engine as WebAssembly. Its package expects a bundler to do this wiring. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const bindingsUrl = import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const bindings: Bindings = await import(bindingsUrl);
  const code = await readFile(new URL("schema_engine_bg.wasm", bindingsUrl));
  const { instance } = await WebAssembly.instantiate(code, { "./schema_engine_bg.js": bindings });
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}
