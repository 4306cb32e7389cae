import { type NextRequest, NextResponse } from "next/server";
import { pagePolicy } from "./server/content-policy";
import { outagePage } from "./server/outage-page";

const policyHeader = "Content-Security-Policy";

/** Runs ahead of every page, because a page can choose neither its status nor its headers. */
export async function proxy(request: NextRequest): Promise<Response> {
  const policy = pagePolicy();
  // Next reads the nonce for its scripts from the request.
  const headers = new Headers(request.headers);
  headers.set(policyHeader, policy);
  const response = (await isDatabaseAway()) ? outagePage() : NextResponse.next({ request: { headers } });
  response.headers.set(policyHeader, policy);
  return response;
}

/** Pages need no queue, so Redis is not asked. */
async function isDatabaseAway(): Promise<boolean> {
  // Next loads this file at the start, with a copy of the service all its own. That can wait for the first page.
  const { checkDatabase, ServiceError } = await import("@roundtrip/service");
  const { getService } = await import("./server/service");
  try {
    await checkDatabase(await getService());
    return false;
  } catch (error) {
    if (error instanceof ServiceError) return true;
    throw error;
  }
}

export const config = { matcher: "/((?!api/|api$|_next/|icon\\.svg$).*)" };
