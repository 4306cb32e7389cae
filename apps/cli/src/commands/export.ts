import { exportConfig } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import { print } from "../client/terminal";
import type { Context } from "../context";
import { requireDatabase } from "../database";

export async function printConfig(context: Context): Promise<void> {
  await requireDatabase(context.config);
  print(await withDatabase(context, "visit", (variables) => withService(variables, exportConfig)));
}
