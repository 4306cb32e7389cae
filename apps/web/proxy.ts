import { type NextRequest, NextResponse } from "next/server";
import { pagePolicy } from "./server/content-policy";
import { held } from "./server/held";
import { outagePage } from "./server/outage-page";

const policyHeader = "Content-Security-Policy";

/** Runs ahead of every page, because a page can choose neither its status nor its headers. */
export async function proxy(request: NextRequest): Promise<Response> {
  const policy = pagePolicy();
  // Next reads the nonce for its scripts from the request.
  const headers = new Headers(request.headers);
  headers.set(policyHeader, policy);
  const isDatabaseAway = held.roundtripIsDatabaseAway ?? (await import("./server/service")).isDatabaseAway;
  const response = (await isDatabaseAway()) ? outagePage() : NextResponse.next({ request: { headers } });
  response.headers.set(policyHeader, policy);
  return response;
}

export const config = { matcher: "/((?!api/|api$|_next/|icon\\.svg$).*)" };
