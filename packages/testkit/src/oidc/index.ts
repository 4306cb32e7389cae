import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import Provider, { type Configuration } from "oidc-provider";
import { type Listener, listenOnLoopback } from "../network/listen";

export interface IdentityProviderOptions {
  redirectUri: string;
  /** By default, as the standard has it, only userinfo holds the claims. */
  claimsInIdToken?: boolean;
  /** For a provider that is reached through a proxy. The default is its own loopback address. */
  issuer?: string;
}

export type Account = { sub: string } & Record<string, unknown>;

export interface IdentityProvider extends Listener {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Who signs in from now on. With null, the person cancels. */
  answerAs(account: Account | null): void;
  /** Follows an authorization address as a browser would, and resolves to where the provider sends it back. */
  authorize(url: string): Promise<URL>;
}

const client = { clientId: "roundtrip-test", clientSecret: "a client secret: with + and %20" };
const lifeSeconds = 600;

/** The real `oidc-provider`, which insists on PKCE. In place of a login form, it takes the test's word for who is there. */
export async function startIdentityProvider(options: IdentityProviderOptions): Promise<IdentityProvider> {
  const server = createServer();
  const listener = await listenOnLoopback(server);
  const issuer = options.issuer ?? `http://127.0.0.1:${listener.port}`;
  let account: Account | null = null;
  const provider = new Provider(
    issuer,
    configuration(options, () => account),
  );

  async function interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!account) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: account.sub, clientId: client.clientId });
    grant.addOIDCScope(String(params.scope));
    const result = { login: { accountId: account.sub }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  server.on("request", (request, response) => {
    // It remembers nobody, so that one browser can be several people in turn.
    request.headers.cookie = request.headers.cookie?.replace(/\b_session[^;]*;? ?/g, "") ?? "";
    void (request.url?.startsWith("/interaction/") ? interact(request, response) : serve(request, response));
  });
  return {
    ...listener,
    ...client,
    issuer,
    answerAs(next) {
      account = next;
    },
    authorize: (url) => follow(new URL(url)),
  };
}

function configuration(options: IdentityProviderOptions, current: () => Account | null): Configuration {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const lives = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, lifeSeconds]);
  return {
    clients: [{ client_id: client.clientId, client_secret: client.clientSecret, redirect_uris: [options.redirectUri] }],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups", "realm_access"] },
    conformIdTokenClaims: !options.claimsInIdToken,
    cookies: { keys: [randomUUID()] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...current(), sub }) }),
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    pkce: { required: () => true },
    ttl: Object.fromEntries(lives),
  };
}

async function follow(start: URL): Promise<URL> {
  const cookies = new Map<string, string>();
  let url = start;
  while (url.origin === start.origin) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...cookies.values()].join("; ") } });
    for (const [, pair = "", name = ""] of response.headers
      .getSetCookie()
      .map((line) => /^(([^=]*)[^;]*)/.exec(line) ?? [])) {
      cookies.set(name, pair);
    }
    const location = response.headers.get("location");
    if (!location) throw new Error(`The provider answered ${response.status}: ${await response.text()}`);
    url = new URL(location, url);
  }
  return url;
}
