import {
  authenticate,
  httpStatusOf,
  type Person,
  passwordsAllowed,
  type Service,
  ServiceError,
  type SignedIn,
  TooFast,
  unlessAway,
} from "@roundtrip/service";
import { headers } from "next/headers";
import { NextRequest } from "next/server";
import NextAuth from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { clientAddress } from "./address";
import { type Answer, authOptions } from "./auth-options";
import { readBody } from "./body";
import { refuseOtherOrigins, signedInPerson } from "./caller";
import { errorResponse, internalMessage, logFailure, refusalOf, withRetryAfter } from "./failure";
import { limits } from "./limits";
import { getService } from "./service";
import { answerDeparture, answerReturn } from "./single-sign-on";

/** For server components. */
export async function currentPerson(): Promise<Person | null> {
  // Reading the headers comes first: it is what tells Next not to render the page while building.
  const requestHeaders = await headers();
  return signedInPerson(await getService(), requestHeaders);
}

/** next-auth is set up anew for each request, so that changed settings need no restart. */
export async function handleAuth(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  const service = await getService();
  try {
    const bounded = await withinBounds(service, request);
    const answer: Answer = (providers) => NextAuth(bounded, context, authOptions(service, request, providers));
    const [action, provider] = (await context.params).nextauth;
    switch (`${request.method} ${action}/${provider}`) {
      case "POST callback/credentials":
        return await answerPassword(service, request, answer);
      case "POST signin/oidc":
        return await answerDeparture(service, answer);
      case "GET callback/oidc":
        return await answerReturn(service, request, answer);
      default:
        // next-auth's client asks for the list of providers before it sends a password.
        return await answer([Credentials({ credentials: {}, authorize: () => null })]);
    }
  } catch (error) {
    const isBadJson = error instanceof SyntaxError;
    return errorResponse(service, isBadJson ? new ServiceError("invalid_input", "The body is not valid JSON.") : error);
  }
}

async function withinBounds(service: Service, request: NextRequest): Promise<NextRequest> {
  const { method, headers, url } = request;
  if (method !== "POST") return request;
  // A page on another port of this host can plant the cookie that next-auth's own check relies on.
  refuseOtherOrigins(service, headers);
  // Without its query, which next-auth would pass on to the identity provider.
  return new NextRequest(url.replace(/\?.*/, ""), {
    method,
    headers,
    body: await readBody(request, limits.signInBytesMax),
  });
}

async function answerPassword(service: Service, request: Request, answer: Answer): Promise<Response> {
  const attempt: { refusal?: ServiceError | null } = {};
  const provider = Credentials({
    credentials: { email: { type: "email" }, password: { type: "password" } },
    authorize: (form) =>
      unlessAway(service, checkPassword(service, request, form?.email, form?.password)).catch((error: unknown) => {
        attempt.refusal = refusalOf(error);
        if (!attempt.refusal) logFailure(service, error);
        // next-auth shows the browser this message.
        throw new Error(attempt.refusal?.message ?? internalMessage);
      }),
  });
  const response = await answer([provider]);
  const { refusal } = attempt;
  if (!refusal) return response;
  // next-auth calls every failed sign-in a 401, as if the password were wrong.
  if (refusal instanceof TooFast) response.headers.set("Retry-After", `${refusal.retryAfterSeconds}`);
  return withRetryAfter(new Response(response.body, { status: httpStatusOf[refusal.code], headers: response.headers }));
}

async function checkPassword(
  service: Service,
  request: Request,
  email: unknown,
  password: unknown,
): Promise<SignedIn | null> {
  if (!(await passwordsAllowed(service.db))) {
    throw new ServiceError("forbidden", "Signing in with a password is turned off. Use single sign-on.");
  }
  if (typeof email !== "string" || typeof password !== "string") return null;
  return authenticate(service, { email, password, address: clientAddress(service, request.headers) });
}
