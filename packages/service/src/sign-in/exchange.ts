import * as oauth from "oauth4webapi";
import { type Assertion, lacksClaims } from "./claims";
import { askProvider, type Metadata } from "./discovery";
import { SignInRefusal } from "./refusal";
import type { Oidc } from "./schema";

/** This installation as a client of the provider. */
export interface Registration {
  metadata: Metadata;
  clientId: string;
  clientSecret: string;
  redirectUri: string;
}

/** What the browser came back with, and what was kept in its cookies when it left. */
export interface Return {
  query: URLSearchParams;
  state: string;
  nonce: string;
  codeVerifier: string;
}

// `discover` has refused plain http, unless the admin chose it for the issuer itself.
const transport = { [oauth.customFetch]: askProvider, [oauth.allowInsecureRequests]: true };

/** Trades the code for what the provider says of the person, and checks state, nonce, issuer, audience and signature. */
export async function exchangeCode(registration: Registration, oidc: Oidc, back: Return): Promise<Assertion> {
  const { metadata } = registration;
  const client = { client_id: registration.clientId };
  if (back.query.get("state") !== back.state) throw new SignInRefusal("expired", "The state is of another attempt.");
  try {
    const response = await redeem(registration, back);
    const expected = { expectedNonce: back.nonce, requireIdToken: true };
    const tokens = await oauth.processAuthorizationCodeResponse(metadata, client, response, expected);
    await oauth.validateApplicationLevelSignature(metadata, response, transport);
    const claims = oauth.getValidatedIdTokenClaims(tokens);
    if (!claims) throw new SignInRefusal("rejected", "The provider sent no ID token.");
    if (!metadata.userinfo_endpoint || !lacksClaims(claims, oidc)) return { subject: claims.sub, sources: [claims] };

    const reply = await oauth.userInfoRequest(metadata, client, tokens.access_token, transport);
    const userinfo = await oauth.processUserInfoResponse(metadata, client, claims.sub, reply);
    return { subject: claims.sub, sources: [claims, userinfo] };
  } catch (error) {
    throw error instanceof SignInRefusal ? error : new SignInRefusal("rejected", describe(error));
  }
}

/** Offers a code that cannot be right. A provider looks at the client first, so its complaint tells the two apart. */
export async function refusesClient(registration: Registration): Promise<boolean> {
  const [state, codeVerifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
  const query = new URLSearchParams({ code: "check", state, iss: registration.metadata.issuer });
  const response = await redeem(registration, { query, state, codeVerifier });
  return response.status === 401 || /"(invalid|unauthorized)_client"/.test(await response.text());
}

function redeem(registration: Registration, { query, state, codeVerifier }: Omit<Return, "nonce">): Promise<Response> {
  const { metadata, clientId, redirectUri } = registration;
  const client = { client_id: clientId };
  const answer = oauth.validateAuthResponse(metadata, client, query, state);
  const proof = proofOf(registration);
  return oauth.authorizationCodeGrantRequest(metadata, client, proof, answer, redirectUri, codeVerifier, transport);
}

function proofOf({ metadata, clientId, clientSecret }: Registration): oauth.ClientAuth {
  const methods = metadata.token_endpoint_auth_methods_supported;
  if (methods && !methods.includes("client_secret_basic")) return oauth.ClientSecretPost(clientSecret);
  // The library also escapes hyphens and dots, which a provider that forgets to unescape would then refuse.
  const credentials = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
  return (_server, _client, _body, headers) => headers.set("authorization", `Basic ${credentials}`);
}

function describe(error: unknown): string {
  if (error instanceof oauth.ResponseBodyError) {
    const detail = error.error_description ? ` (${error.error_description})` : "";
    return `The provider answered ${error.error}${detail}. Check the client ID and secret.`;
  }
  if (error instanceof oauth.WWWAuthenticateChallengeError) {
    return `The provider answered ${error.status}. Check the client ID and secret.`;
  }
  return `The provider's answer is not valid: ${error instanceof Error ? error.message : String(error)}.`;
}
