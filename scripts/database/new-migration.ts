import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { migrationsDir } from "../paths";
import { schemaDiff } from "./schema-diff";

const [name] = process.argv.slice(2);
if (!name || !/^[a-z0-9_-]{1,100}$/.test(name)) {
  console.error("Name the migration in lower case, as in `npm run db:migration add_budgets`.");
  process.exit(1);
}

const sql = await schemaDiff();
if (sql === null) {
  console.log("The migrations already match the schema.");
} else {
  const timestamp = new Date().toISOString().replace(/\D|\d+Z$/g, "");
  const file = path.join(migrationsDir, `${timestamp}_${name}`, "migration.sql");
  await mkdir(path.dirname(file));
  await writeFile(file, sql);
  console.log(`Wrote ${path.relative(process.cwd(), file)}`);
}
