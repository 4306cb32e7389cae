import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientProvider,
  OAuthError,
  refreshAuthorization,
  type StoredOAuthClientInformation,
} from "@modelcontextprotocol/client";
import { limits } from "../../limits";
import type { Network } from "../http/definition";
import { cappedFetch } from "./capped-fetch";
import { McpFailure } from "./definition";
import { failureOf } from "./failure";
import { clientMetadataOf, type Grant, type SignInRequest } from "./grant";
import { sentence } from "./sentence";

/** Finds the server's issuer, registers with it if need be, and says where to send the person. */
export async function beginSignIn(request: SignInRequest, network: Network): Promise<{ url: string; grant: Grant }> {
  const { serverUrl, redirectUrl, client } = request;
  const fetchFn = timedFetch(network);
  const grant: Grant = { serverUrl, redirectUrl };
  let url: URL | undefined;
  const provider: OAuthClientProvider = {
    ...providerFor(grant),
    state: () => request.state,
    // Registration comes first, because an issuer can seldom reach a service inside a company's network.
    get clientMetadataUrl() {
      return grant.discovery?.authorizationServerMetadata?.registration_endpoint
        ? undefined
        : request.clientMetadataUrl;
    },
    clientInformation: (context) => client && registeredClient(client, context?.issuer ?? ""),
    redirectToAuthorization: (given) => {
      url = given;
    },
  };
  await explained(async () => {
    const { resourceMetadataUrl, scope: suggested } = await challengeOf(request, fetchFn);
    const scope = computeScopeUnion(request.scope ?? suggested, request.moreScope);
    await auth(provider, { serverUrl, resourceMetadataUrl, scope, fetchFn });
  });
  // A browser is sent there, and would run a `javascript:` address as the person.
  if (!url || !/^https?:$/.test(url.protocol)) throw new McpFailure("The server's sign-in page has no web address.");
  return { url: url.href, grant: { ...grant, scope: url.searchParams.get("scope") ?? undefined } };
}

export async function finishSignIn(
  begun: Grant,
  answer: { code: string; iss?: string },
  network: Network,
): Promise<Grant> {
  const grant = { ...begun };
  const options = { serverUrl: grant.serverUrl, authorizationCode: answer.code, iss: answer.iss };
  await explained(() => auth(providerFor(grant), { ...options, fetchFn: timedFetch(network) }));
  return { ...grant, verifier: undefined };
}

/** Null if the issuer says that the sign-in is over. It throws if the issuer could not be asked. */
export async function refreshGrant(grant: Grant, network: Network): Promise<Grant | null> {
  const { discovery, client, tokens, resource } = grant;
  if (!discovery || !client || !tokens?.refresh_token) return null;
  try {
    const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      refreshToken: tokens.refresh_token,
      resource,
      fetchFn: timedFetch(network),
    });
    return { ...grant, tokens: fresh };
  } catch (error) {
    if (error instanceof OAuthError && /^(invalid_(grant|client)|unauthorized_client)$/.test(error.code)) return null;
    throw new McpFailure(`The sign-in could not be refreshed. ${failureOf(error).message}`);
  }
}

/** Writes what the client learns into `grant`. */
function providerFor(grant: Grant): OAuthClientProvider {
  const keep = (part: Partial<Grant>): void => void Object.assign(grant, part);
  return {
    redirectUrl: grant.redirectUrl,
    clientMetadata: clientMetadataOf(grant.redirectUrl),
    sdkLogger: {},
    clientInformation: () => grant.client,
    saveClientInformation: (client) => keep({ client }),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    saveResourceUrl: (resource) => keep({ resource }),
    codeVerifier: () => grant.verifier ?? "",
    saveCodeVerifier: (verifier) => keep({ verifier }),
    tokens: () => undefined,
    saveTokens: (tokens) => keep({ tokens }),
    redirectToAuthorization() {},
  };
}

/** The MCP server names its issuer, and must not be able to have the secret sent to one of its choosing. */
function registeredClient(client: NonNullable<SignInRequest["client"]>, issuer: string): StoredOAuthClientInformation {
  const bare = (address = ""): string => address.replace(/\/$/, "");
  if ((client.secret || client.issuer) && bare(client.issuer) !== bare(issuer)) {
    const fix = "If the connector's client is registered there, an admin must give that address as its issuer.";
    throw new McpFailure(`The server signs people in at ${sentence(issuer)} ${fix}`);
  }
  return { client_id: client.id, client_secret: client.secret };
}

/** A request without a token makes the server say where its metadata is, and which scope it wants. */
async function challengeOf(
  { serverUrl, headers }: SignInRequest,
  fetchFn: FetchLike,
): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const response = await fetchFn(serverUrl, {
    method: "POST",
    redirect: "manual",
    headers: { ...headers, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list" }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

function timedFetch(network: Network): FetchLike {
  const fetch = cappedFetch(network);
  return (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(limits.mcpSignInRequestMs) });
}

async function explained(step: () => Promise<unknown>): Promise<void> {
  await step().catch((error: unknown) => {
    if (error instanceof McpFailure) throw error;
    const { message } = failureOf(error);
    const isUnregistered = /dynamic client registration/i.test(message);
    throw new McpFailure(
      isUnregistered
        ? "The server's issuer registers no clients by itself. An admin must register one there, and give its id."
        : `Signing in failed. ${message}`,
    );
  });
}
