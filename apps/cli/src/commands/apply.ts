import { readFile } from "node:fs/promises";
import { applyConfig, ServiceError } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import type { Context } from "../context";
import { errorCode, Failure } from "../failure";

export interface ApplyOptions {
  dryRun: boolean;
  /** The whole environment, where a variable that is set but empty still counts as set. */
  env: Record<string, string | undefined>;
}

export function readYaml(file: string): Promise<Uint8Array> {
  return readFile(file).catch((error: unknown) => {
    throw new Failure(`Cannot read ${file} (${errorCode(error)}); give the path of a YAML file.`);
  });
}

export async function apply(context: Context, file: string, options: ApplyOptions): Promise<void> {
  const bytes = await readYaml(file);
  const { changes, warnings } = await withDatabase(context, "visit", (variables) =>
    withService(variables, (service) =>
      applyConfig(service, bytes, options).catch((error: unknown) => {
        throw error instanceof ServiceError ? new Failure(`${file}: ${error.message}`) : error;
      }),
    ),
  );
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  for (const change of changes) console.log(change);
  if (changes.length === 0) console.log("Nothing to change");
  else if (options.dryRun) console.log("This was a dry run: nothing was saved");
}
