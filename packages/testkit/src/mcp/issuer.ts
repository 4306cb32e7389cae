import { createHash, randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { type Listener, listenOnLoopback } from "../network/listen";

export interface MockIssuer extends Listener {
  url: string;
  /** The grant type of every request for a token. */
  grants: string[];
  /** Every token that it has issued. */
  issued: string[];
  /** A token that a person would copy from the server's settings. */
  personalToken(): string;
  takes(authorization: string | undefined, resource: string): boolean;
  /** Ends every access token's life. With `all`, the refresh tokens' too. */
  expire(which?: "all"): void;
  /** Answers no request for a token until `until` has settled. */
  holdTokens(until: Promise<unknown>): void;
}

/** An OAuth server that approves whoever comes. It insists on PKCE and on `resource`, and a refresh token works once. */
export async function startMockIssuer({ lifeSeconds = 3_600 } = {}): Promise<MockIssuer> {
  const [grants, issued]: [string[], string[]] = [[], []];
  const codes = new Map<unknown, URLSearchParams>();
  /** The resource that each is for. */
  const [access, refresh] = [new Map<unknown, string | null>(), new Map<unknown, string | null>()];
  let hold: Promise<unknown> = Promise.resolve();

  function issue(into: typeof access, resource: string | null): string {
    const token = `mock-${randomUUID()}`;
    into.set(token, resource);
    issued.push(token);
    return token;
  }

  async function exchange(form: URLSearchParams): Promise<object | null> {
    grants.push(`${form.get("grant_type")}`);
    const asked = codes.get(form.get("code"));
    const isProven =
      asked?.get("code_challenge") ===
      createHash("sha256")
        .update(`${form.get("code_verifier")}`)
        .digest("base64url");
    const resource = isProven ? asked?.get("resource") : refresh.get(form.get("refresh_token"));
    codes.delete(form.get("code"));
    refresh.delete(form.get("refresh_token"));
    await hold;
    if (!resource || resource !== form.get("resource")) return null;
    const tokens = { access_token: issue(access, resource), refresh_token: issue(refresh, resource) };
    return { ...tokens, token_type: "Bearer", expires_in: lifeSeconds };
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname, searchParams } = new URL(`${request.url}`, url);
    const json = (status: number, body: object): unknown =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    switch (pathname) {
      case "/.well-known/oauth-authorization-server":
        return json(200, metadataOf(url));
      case "/register":
        return json(201, { ...JSON.parse(await text(request)), client_id: randomUUID() });
      case "/authorize": {
        const code = randomUUID();
        codes.set(code, searchParams);
        const answer = new URLSearchParams({ code, state: `${searchParams.get("state")}`, iss: url });
        return response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${answer}` }).end();
      }
      case "/token": {
        const tokens = await exchange(new URLSearchParams(await text(request)));
        return tokens ? json(200, tokens) : json(400, { error: "invalid_grant" });
      }
      default:
        return json(404, {});
    }
  }
  const listener = await listenOnLoopback(
    createServer((request, response) => serve(request, response).catch(() => response.destroy())),
  );
  const url = `http://127.0.0.1:${listener.port}`;

  return {
    ...{ ...listener, url, grants, issued },
    personalToken: () => issue(access, null),
    takes: (authorization, resource) =>
      [null, resource].some((it) => it === access.get(authorization?.replace("Bearer ", ""))),
    expire(which) {
      access.clear();
      if (which === "all") refresh.clear();
    },
    holdTokens(until) {
      hold = until;
    },
  };
}

/** Follows an authorization address as a browser would, and resolves to the query that it is sent back with. */
export async function followAuthorization(url: string): Promise<Record<string, string>> {
  const response = await fetch(url, { redirect: "manual" });
  return Object.fromEntries(new URL(`${response.headers.get("location")}`).searchParams);
}

function metadataOf(url: string): object {
  return {
    issuer: url,
    authorization_endpoint: `${url}/authorize`,
    token_endpoint: `${url}/token`,
    registration_endpoint: `${url}/register`,
    response_types_supported: ["code"],
    code_challenge_methods_supported: ["S256"],
    authorization_response_iss_parameter_supported: true,
  };
}
