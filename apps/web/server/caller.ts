import {
  type Caller,
  type Person,
  personBySignIn,
  personByToken,
  type Service,
  ServiceError,
  unlessAway,
} from "@roundtrip/service";
import { parse as parseCookies } from "hono/utils/cookie";
import { decode } from "next-auth/jwt";

/** Who sent a request: the holder of its bearer token or, without one, of its sign-in cookie. */
export async function callerOf(service: Service, request: Request): Promise<Caller<"anyone">> {
  // Other schemes are passed over: a proxy in front may have its own Basic sign-in.
  const token = request.headers.get("authorization")?.match(/^Bearer +(.*)$/i)?.[1];
  if (token !== undefined) return { service, person: await unlessAway(service, personByToken(service, token)) };

  const person = await signedInPerson(service, request.headers);
  const isRead = request.method === "GET" || request.method === "HEAD";
  if (person && !isRead) refuseOtherOrigins(service, request.headers);
  return { service, person };
}

/** The cookie holds only an id. The person is loaded afresh, so that a changed role or a removal counts at once. */
export async function signedInPerson(service: Service, headers: Pick<Headers, "get">): Promise<Person | null> {
  const { name } = cookieOf(service, "session");
  const token = parseCookies(headers.get("cookie") ?? "", name)[name];
  // An expired cookie, or one from before the secret changed, just means signed out.
  const session = await decode({ token, secret: service.settings.secret }).catch(() => null);
  return session?.sub ? unlessAway(service, personBySignIn(service, { id: session.sub })) : null;
}

/** Names of our own: cookies ignore ports, so next-auth's defaults collide with other apps on localhost. */
export function cookieOf({ settings }: Service, purpose: string): { name: string; secure: boolean } {
  const secure = settings.url.startsWith("https:");
  return { name: `${secure ? "__Host-" : ""}roundtrip.${purpose}`, secure };
}

export function refuseOtherOrigins(service: Service, headers: Headers): void {
  if (!isCrossOrigin(service, headers)) return;
  throw new ServiceError("forbidden", "A page on another site cannot act with your sign-in. Use an API token.");
}

/** SameSite is not enough: it counts other ports and sibling subdomains as the same site. */
function isCrossOrigin({ settings }: Service, headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  if (site !== null) return site !== "same-origin";
  // Over plain HTTP browsers send only Origin, but with every write. With neither, the sender is no browser.
  const origin = headers.get("origin");
  return origin !== null && origin !== new URL(settings.url).origin && origin !== `http://${headers.get("host")}`;
}
