import { type Service, signOut } from "@roundtrip/service";
import type { AuthOptions, CookieOption } from "next-auth";
import { cookieOf } from "./caller";
import { logFailure } from "./failure";
import { limits } from "./limits";

/** Has next-auth answer the request at hand. */
export type Answer = (providers: AuthOptions["providers"]) => Promise<Response>;

const loopback = /^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

export function authOptions(service: Service, request: Request, providers: AuthOptions["providers"]): AuthOptions {
  const site = siteOf(service, request);
  function cookie(purpose: string): CookieOption {
    const { name, secure } = cookieOf(service, purpose);
    return { name, options: { httpOnly: true, sameSite: "lax", path: "/", secure } };
  }
  return {
    secret: service.settings.secret,
    session: { strategy: "jwt", maxAge: limits.sessionSeconds },
    cookies: {
      sessionToken: cookie("session"),
      csrfToken: cookie("csrf"),
      callbackUrl: cookie("return"),
      state: cookie("state"),
      nonce: cookie("nonce"),
      pkceCodeVerifier: cookie("verifier"),
    },
    pages: { signIn: "/sign-in", error: "/sign-in", signOut: "/", verifyRequest: "/sign-in" },
    providers,
    callbacks: {
      redirect({ url }) {
        const target = URL.canParse(url, site) ? new URL(url, site) : undefined;
        return target?.origin === site ? target.href : site;
      },
    },
    events: {
      // So that a copy of the cookie is worth nothing. The browser loses its own even if this fails.
      async signOut({ token }) {
        if (token?.sub) await signOut(service, { id: token.sub }).catch((error) => logFailure(service, error));
      },
    },
    logger: {
      error: (code) => service.log.warn({ code }, "A sign-in request was refused"),
      warn: (code) => service.log.debug({ code }, "next-auth has a warning"),
      debug: () => {},
    },
  };
}

/** Cookies set for localhost are not sent to 127.0.0.1, so redirects keep the loopback name that the browser used. */
function siteOf({ settings }: Service, request: Request): string {
  const opened = `http://${request.headers.get("host")}`;
  // Only for a local install: a proxy in front of a public one also names loopback as the host.
  return loopback.test(opened) && loopback.test(settings.url) ? opened : new URL(settings.url).origin;
}
