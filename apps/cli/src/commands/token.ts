import { createToken } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import type { Context } from "../context";

export async function printNewToken(context: Context, email: string): Promise<void> {
  const token = await withDatabase(context, "visit", (variables) =>
    withService(variables, (service) => createToken(service, email)),
  );
  console.log(token);
}
