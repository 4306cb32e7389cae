import { schemaDiff } from "./schema-diff";

const sql = await schemaDiff();
if (sql === null) {
  console.log("The migrations match the schema.");
} else {
  console.error(`${sql}\nThe migrations lack the SQL above; run \`npm run db:migration NAME\`.`);
  process.exitCode = 1;
}
