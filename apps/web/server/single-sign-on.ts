import {
  beginSingleSignOn,
  declinedBy,
  finishSingleSignOn,
  type Service,
  type SignedIn,
  SignInRefusal,
  unlessAway,
} from "@roundtrip/service";
import type { NextRequest } from "next/server";
import type { Profile, TokenSet } from "next-auth";
import type { OAuthConfig } from "next-auth/providers/oauth";
import { z } from "zod";
import { clientAddress } from "./address";
import type { Answer } from "./auth-options";
import { cookieOf } from "./caller";
import { logFailure, refusalOf } from "./failure";

const Checks = z.object({ state: z.string(), nonce: z.string(), code_verifier: z.string() });

/**
 * next-auth sends the browser out, keeps state, nonce and PKCE verifier in cookies, and sets the sign-in's cookie.
 * The service does all the talking to the provider, because next-auth's client knows nothing of outbound proxies.
 */
function oidcProvider(parts: Partial<OAuthConfig<Profile>>): OAuthConfig<Profile> {
  return {
    id: "oidc",
    name: "Single sign-on",
    type: "oauth",
    clientId: "roundtrip",
    checks: ["pkce", "state", "nonce"],
    profile: ({ sub }) => ({ id: sub ?? "" }),
    ...parts,
  };
}

export async function answerDeparture(service: Service, answer: Answer): Promise<Response> {
  try {
    const { endpoint, clientId, scope } = await unlessAway(service, beginSingleSignOn(service));
    return await answer([oidcProvider({ clientId, authorization: { url: endpoint, params: { scope } } })]);
  } catch (error) {
    return Response.json({ refusal: reasonOf(service, error) }, { status: 409 });
  }
}

export async function answerReturn(service: Service, request: NextRequest, answer: Answer): Promise<Response> {
  const query = request.nextUrl.searchParams;
  const declined = query.get("error");
  if (declined) return backToSignIn(service, request, await declinedBy(service, declined));

  // Unless next-auth gets as far as asking for tokens, the browser has not brought the cookies of its departure.
  const attempt: { signedIn?: SignedIn; error: unknown } = { error: new SignInRefusal("expired", "No cookies.") };
  async function finish({ checks }: { checks: unknown }): Promise<{ tokens: TokenSet }> {
    const { state, nonce, code_verifier: codeVerifier } = Checks.parse(checks);
    const address = clientAddress(service, request.headers);
    try {
      const back = { query, state, nonce, codeVerifier };
      attempt.signedIn = await unlessAway(service, finishSingleSignOn(service, back, address));
      return { tokens: {} };
    } catch (error) {
      attempt.error = error;
      throw error;
    }
  }
  const userinfo = { request: (): Profile => ({ sub: attempt.signedIn?.id }) };
  const response = await answer([oidcProvider({ token: { request: finish }, userinfo })]);
  return attempt.signedIn ? response : backToSignIn(service, request, attempt.error);
}

/** Only a reason's name goes in the address, so that a link cannot put words on the sign-in page. */
function backToSignIn(service: Service, request: NextRequest, error: unknown): Response {
  const query = new URLSearchParams({ refusal: reasonOf(service, error) });
  const wanted = request.cookies.get(cookieOf(service, "return").name)?.value ?? "";
  if (URL.canParse(wanted)) query.set("next", new URL(wanted).pathname + new URL(wanted).search);
  return new Response(null, { status: 302, headers: { Location: `/sign-in?${query}`, "Cache-Control": "no-store" } });
}

function reasonOf(service: Service, error: unknown): string {
  if (error instanceof SignInRefusal) return error.reason;
  if (!refusalOf(error)) logFailure(service, error);
  return "failed";
}
