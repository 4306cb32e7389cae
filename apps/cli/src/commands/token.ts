import { createToken } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import type { Context } from "../context";

export interface TokenOptions {
  user: string;
  name?: string;
  days: number;
}

export async function printNewToken(context: Context, { user, ...wanted }: TokenOptions): Promise<void> {
  const token = await withDatabase(context, "visit", (variables) =>
    withService(variables, (service) => createToken(service, user, wanted)),
  );
  console.log(token);
}
