import { request as httpRequest } from "node:http";
import { text as readText } from "node:stream/consumers";
import { type MockAnthropic, startMockAnthropic } from "@roundtrip/testkit";
import type { IdentityProvider } from "@roundtrip/testkit/oidc";
import type { Variables } from "@roundtrip/testkit/product";
import { afterAll, beforeAll, expect } from "vitest";
import { type Site, startSite } from "./site";

export const password = "a long enough password";
export const absentId = "01900000-0000-7000-8000-000000000000";

export type Client = ReturnType<typeof clientOf>;

export interface World {
  product: Site;
  mock: MockAnthropic;
  admin: Client;
  member: Client;
}

/** Runs the product for one test file, with two people and two agents on the mock. Filled in once tests start. */
export function useWorld(env: Variables = {}): World {
  const world = {} as World;
  beforeAll(async () => {
    world.mock = await startMockAnthropic();
    world.product = await startSite({ env });
    await world.product.apply(`
providers:
  - { name: mock, kind: anthropic, baseUrl: "${world.mock.url}", apiKey: ${world.mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }
users:
  - { email: admin@example.com, role: admin, password: ${password} }
  - { email: member@example.com, role: member, password: ${password} }
agents:
  - { name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files] }
  - { name: brief, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files], limits: { requests: 1 } }
`);
    for (const role of ["admin", "member"] as const) {
      const token = await world.product.token(`${role}@example.com`);
      world[role] = clientOf(world.product.url, { authorization: `Bearer ${token}` });
    }
  });
  afterAll(async () => {
    await world.product?.stop();
    await world.mock.close();
    expect(world.mock.refused).toEqual([]);
  });
  return world;
}

export function clientOf(url: string, headers: Record<string, string> = {}) {
  function send(method: string, path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(`${url}/api/v1${path}`, { ...init, method, headers: { ...headers, ...init.headers } });
  }

  async function json(method: string, path: string, body?: object, more: Record<string, string> = {}) {
    const response = await send(method, path, { body: JSON.stringify(body), headers: more });
    const reply = await response.json();
    expect(response.status, JSON.stringify(reply)).toBe(200);
    return reply;
  }

  return {
    headers,
    send,
    json,
    newThread: async (agent = "helper"): Promise<string> => (await json("POST", "/threads", { agent })).id,
    say: async (threadId: string, text: string): Promise<string> =>
      (await json("POST", `/threads/${threadId}/messages`, { text })).runId,

    async runOnce(status: string, runId: string) {
      await expect.poll(() => json("GET", `/runs/${runId}`)).toMatchObject({ status });
      return json("GET", `/runs/${runId}`);
    },

    /** Sends the path as it is written, where `fetch` would resolve its dots first. */
    sendVerbatim(method: string, path: string): Promise<Response> {
      return new Promise((resolve, reject) => {
        httpRequest(url, { method, path: `/api/v1${path}`, headers }, (reply) => {
          readText(reply).then((body) => resolve(new Response(body, { status: reply.statusCode })), reject);
        })
          .on("error", reject)
          .end();
      });
    },

    query: (path: string, input?: object): Promise<Response> =>
      fetch(`${url}/api/trpc/${path}?${input ? new URLSearchParams({ input: JSON.stringify(input) }) : ""}`, {
        headers,
      }),
    mutate: (path: string, input: object | string): Promise<Response> =>
      fetch(`${url}/api/trpc/${path}`, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json" },
        body: typeof input === "string" ? input : JSON.stringify(input),
      }),
  };
}

const cookiesOf = (response: Response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);

/** Does what next-auth's client does, and returns where it would go and the cookies that it would hold. */
export async function signInAt(site: string, fields: Record<string, string>, action = "callback/credentials") {
  const csrf = await fetch(`${site}/api/auth/csrf`);
  const response = await fetch(`${site}/api/auth/${action}`, {
    method: "POST",
    headers: { cookie: cookiesOf(csrf).join("; ") },
    body: new URLSearchParams({ ...(await csrf.json()), ...fields, json: "true" }),
  });
  const { status, headers } = response;
  return { url: (await response.json()).url, cookie: cookiesOf(response).join("; "), status, headers };
}

/** Goes to the identity provider and back, as whoever it answers as. */
export async function singleSignOnAt(site: string, provider: IdentityProvider): Promise<void> {
  const { url, cookie } = await signInAt(site, {}, "signin/oidc");
  const response = await fetch(await provider.authorize(url), { headers: { cookie }, redirect: "manual" });
  expect(response.headers.get("location")).toBe(`${site}/`);
}

/** Checks the shape that every error has, and gives its status, code and message as one line. */
export async function failure(pending: Promise<Response>): Promise<string> {
  const response = await pending;
  const body = await response.json();
  expect(body).toEqual({ error: { code: expect.any(String), message: expect.any(String) } });
  return `${response.status} ${body.error.code}: ${body.error.message}`;
}

/** Reads server-sent events. Leaving it unfinished keeps the connection; `close` ends it. */
export function eventsOf(response: Response) {
  const reader = (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  let buffered = "";

  async function next() {
    while (!buffered.includes("\n\n")) {
      const { done, value } = await reader.read();
      if (done) throw new Error("The stream ended.");
      buffered += value;
    }
    const [block = "", ...rest] = buffered.split("\n\n");
    buffered = rest.join("\n\n");
    const field = (name: string) => block.match(new RegExp(`^${name}: (.*)$`, "m"))?.[1];
    return { id: field("id"), event: field("event"), comment: field(""), data: JSON.parse(field("data") || "null") };
  }

  /** The events that hold data, up to and including the first that passes the test. */
  async function until(isLast: (event: Awaited<ReturnType<typeof next>>) => boolean) {
    const events = [];
    for (;;) {
      const event = await next();
      if (event.data === null) continue;
      events.push(event);
      if (isLast(event)) return events;
    }
  }

  return { next, until, close: () => reader.cancel() };
}
