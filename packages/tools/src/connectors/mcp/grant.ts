import type {
  OAuthClientMetadata,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";

export interface SignInRequest {
  serverUrl: string;
  headers: Readonly<Record<string, string>>;
  redirectUrl: string;
  /** Where `clientMetadataOf` is served. Used for a server that offers no registration. */
  clientMetadataUrl?: string;
  /** A client that an admin has registered. Its secret goes to `issuer` alone. */
  client?: { id: string; secret?: string; issuer?: string };
  /** In place of what the server suggests. */
  scope?: string;
  /** On top of that: what an earlier sign-in had, and what the server has asked for since. */
  moreScope?: string;
  state: string;
}

/** All that a sign-in needs between its steps, and afterwards to be refreshed. It is plain JSON, and secret. */
export interface Grant {
  serverUrl: string;
  redirectUrl: string;
  discovery?: OAuthDiscoveryState;
  client?: StoredOAuthClientInformation;
  resource?: string;
  scope?: string;
  verifier?: string;
  tokens?: StoredOAuthTokens;
}

export function clientMetadataOf(redirectUrl: string): OAuthClientMetadata {
  const grants = { grant_types: ["authorization_code", "refresh_token"], response_types: ["code"] };
  return { client_name: "Roundtrip", redirect_uris: [redirectUrl], ...grants };
}
