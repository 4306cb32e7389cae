import { exportConfig } from "@roundtrip/service";
import { withCurrentDatabase, withService } from "../backend";
import { print } from "../client/terminal";
import type { Context } from "../context";

export async function printConfig(context: Context): Promise<void> {
  print(await withCurrentDatabase(context, (variables) => withService(variables, exportConfig)));
}
