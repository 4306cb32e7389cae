import { checkDatabase, ServiceError } from "@roundtrip/service";
import { outagePage } from "./server/outage-page";
import { getService } from "./server/service";

/** Runs ahead of every page, because a page cannot choose its own status. Pages need no queue, so Redis is not asked. */
export async function proxy(): Promise<Response | undefined> {
  try {
    await checkDatabase(await getService());
    return undefined;
  } catch (error) {
    if (error instanceof ServiceError) return outagePage();
    throw error;
  }
}

export const config = { matcher: "/((?!api/|api$|_next/|icon\\.svg).*)" };
