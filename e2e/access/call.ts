import { app } from "../../apps/web/server/rest/app";
import { basePath } from "../../apps/web/server/rest/route";
import { routes } from "../../apps/web/server/rest/routes";
import { appRouter } from "../../apps/web/server/trpc/router";
import { type Client, eventsOf } from "../api-fixtures";

export interface Reply {
  status: number;
  /** Empty after a success. */
  error: string;
}

const procedures = new Map(Object.entries(appRouter._def.procedures).map(([path, { _def }]) => [path, _def.type]));

/** Everything that the real tRPC router and the real REST app answer, named as in the table. */
export const realRoutes: string[] = [
  ...procedures.keys(),
  ...app.routes
    .filter(({ method, path }) => `${method} ${path}` !== "ALL /*")
    .map(({ method, path }) => `${method} ${path.replace(basePath, "").replace(/:(\w+)(\{.*\})?/g, "{$1}")}`),
];

export const isTrpc = (route: string): boolean => procedures.has(route);

export function answersGet(route: string): boolean {
  return isTrpc(route) ? procedures.get(route) !== "mutation" : route.startsWith("GET ");
}

export async function call(url: string, client: Client, route: string, input?: object): Promise<Reply> {
  const response = await (isTrpc(route) ? sendTrpc(client, route, input) : sendRest(url, client, route, { ...input }));
  if (response.headers.get("content-type")?.startsWith("text/event-stream")) return firstOf(response);
  const text = await response.text();
  return { status: response.status, error: response.ok ? "" : JSON.parse(text).error.message };
}

function sendTrpc(client: Client, path: string, input?: object): Promise<Response> {
  return answersGet(path) ? client.query(path, input) : client.mutate(path, input ?? {});
}

function sendRest(url: string, { headers }: Client, route: string, fields: Record<string, unknown>): Promise<Response> {
  const [method = "", pattern = ""] = route.split(" ");
  const path = pattern.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(String(fields[field])));
  const rest = Object.entries(fields).filter(([field]) => !pattern.includes(`{${field}}`));
  const address = url + (path.startsWith("/api/") ? path : basePath + path);
  const takesBody = routes.find((real) => `${real.method.toUpperCase()} ${real.path}` === route)?.body;
  if (takesBody) return fetch(address, { method, headers, body: JSON.stringify(Object.fromEntries(rest)) });
  return fetch(`${address}?${new URLSearchParams(rest.map(([field, value]) => [field, String(value)]))}`, {
    method,
    headers,
  });
}

/** tRPC opens a stream even to refuse it, so a stream has succeeded only once it has delivered something. */
async function firstOf(response: Response): Promise<Reply> {
  const events = eventsOf(response);
  const { event, data } = (await events.until(({ event }) => event !== "connected")).at(-1);
  await events.close();
  return event === "serialized-error"
    ? { status: data.data.httpStatus, error: data.message }
    : { status: 200, error: "" };
}
