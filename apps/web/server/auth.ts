import { authenticate, httpStatusOf, type Person, type Service, ServiceError, unlessAway } from "@roundtrip/service";
import { headers } from "next/headers";
import { NextRequest } from "next/server";
import NextAuth, { type AuthOptions, type User } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { clientAddress } from "./address";
import { readBody } from "./body";
import { sessionCookie, signedInPerson } from "./caller";
import { errorResponse, internalMessage, logFailure, withRetryAfter } from "./failure";
import { limits } from "./limits";
import { getService } from "./service";

type Check = (email: unknown, password: unknown) => Promise<User | null>;

const loopback = /^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

/** For server components. */
export async function currentPerson(): Promise<Person | null> {
  // Reading the headers comes first: it is what tells Next not to render the page while building.
  const requestHeaders = await headers();
  return signedInPerson(await getService(), requestHeaders);
}

export async function handleAuth(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  const service = await getService();
  try {
    const body = request.method === "POST" ? await readBody(request, limits.signInBytesMax) : undefined;
    const bounded = new NextRequest(request.url, { method: request.method, headers: request.headers, body });
    let isAway = false;
    const check: Check = (email, password) =>
      authorize(service, email, password).catch((error: unknown) => {
        isAway = error instanceof ServiceError && error.code === "unavailable";
        throw error;
      });
    const response: Response = await NextAuth(bounded, context, authOptions(service, siteOf(service, request), check));
    // next-auth calls every failed sign-in a 401, as if the password were wrong.
    if (!isAway || response.status !== httpStatusOf.unauthorized) return response;
    return withRetryAfter(new Response(response.body, { status: httpStatusOf.unavailable, headers: response.headers }));
  } catch (error) {
    const isBadJson = error instanceof SyntaxError;
    return errorResponse(service, isBadJson ? new ServiceError("invalid_input", "The body is not valid JSON.") : error);
  }
}

function authOptions(service: Service, site: string, check: Check): AuthOptions {
  const { name, secure } = sessionCookie(service);
  return {
    secret: service.settings.secret,
    session: { strategy: "jwt", maxAge: limits.sessionSeconds },
    cookies: { sessionToken: { name, options: { httpOnly: true, sameSite: "lax", path: "/", secure } } },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: { type: "email" }, password: { type: "password" } },
        authorize: (form) => check(form?.email, form?.password),
      }),
    ],
    callbacks: {
      redirect({ url }) {
        const target = URL.canParse(url, site) ? new URL(url, site) : undefined;
        return target?.origin === site ? target.href : site;
      },
    },
    logger: {
      error: (code) => service.log.warn({ code }, "A sign-in request was refused"),
      warn: (code) => service.log.debug({ code }, "next-auth has a warning"),
      debug: () => {},
    },
  };
}

/** next-auth shows the browser the message of whatever this throws. */
async function authorize(service: Service, email: unknown, password: unknown): Promise<User | null> {
  if (typeof email !== "string" || typeof password !== "string") return null;
  try {
    const address = clientAddress(service, await headers());
    return await unlessAway(service, authenticate(service, { email, password, address }));
  } catch (error) {
    if (error instanceof ServiceError) throw error;
    logFailure(service, error);
    throw new Error(internalMessage);
  }
}

/** Cookies set for localhost are not sent to 127.0.0.1, so redirects keep the loopback name that the browser used. */
function siteOf({ settings }: Service, request: Request): string {
  const opened = `http://${request.headers.get("host")}`;
  // Only for a local install: a proxy in front of a public one also names loopback as the host.
  return loopback.test(opened) && loopback.test(settings.url) ? opened : new URL(settings.url).origin;
}
