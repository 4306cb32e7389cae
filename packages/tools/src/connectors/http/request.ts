import type { ToolContext } from "@roundtrip/harness";
import { type Endpoint, type HttpConnector, isRead } from "./definition";
import { membersOf } from "./json-members";
import { isDotSegment, parseTemplate, placeholder, placeholdersIn } from "./path-template";

export interface HttpRequest {
  method: Endpoint["method"];
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: string;
}

export type Prepared = { ok: true; request: HttpRequest } | { ok: false; problem: string };

/** A call's arguments by name, each as JSON text. */
type Arguments = ReadonlyMap<string, string>;

/** Arguments that the path names go there. The rest are the query of a GET, and the JSON body of anything else. */
export function prepareRequest(
  connector: HttpConnector,
  endpoint: Endpoint,
  { inputText, idempotencyKey }: Pick<ToolContext, "inputText" | "idempotencyKey">,
): Prepared {
  const given: Arguments = new Map(membersOf(inputText));
  const { segments, pairs } = parseTemplate(endpoint.path);
  const placed = placeholdersIn(endpoint.path);
  const rest = [...given].filter(([name]) => !placed.includes(name));
  const [inQuery, inBody] = isRead(endpoint) ? [rest, []] : [[], rest];

  const problem = segmentProblem(segments, given) ?? clashProblem(pairs, new Map(inQuery));
  if (problem) return { ok: false, problem };

  const path = segments.map((segment) => fill(segment, given)).join("/");
  const query = [
    ...pairs.flatMap((pair) => fillPair(pair, given)),
    ...inQuery.flatMap(([name, json]) => queryValues(json).map((value) => `${encode(name)}=${value}`)),
  ].join("&");
  const hasBody = inBody.length > 0 || !["GET", "DELETE"].includes(endpoint.method);
  const body = hasBody ? `{${inBody.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}` : undefined;
  const headers = {
    accept: "application/json, */*;q=0.8",
    "user-agent": "Roundtrip",
    ...(hasBody && { "content-type": "application/json" }),
    ...Object.fromEntries(Object.entries(connector.headers).map(([name, value]) => [name.toLowerCase(), value])),
    ...(!isRead(endpoint) && { "idempotency-key": idempotencyKey }),
  };
  const url = new URL(`${connector.baseUrl}${path}${query && `?${query}`}`).href;
  return { ok: true, request: { method: endpoint.method, url, headers, body } };
}

function segmentProblem(segments: string[], given: Arguments): string | undefined {
  const problems = segments.flatMap((segment) =>
    placeholdersIn(segment).flatMap((name) => {
      const json = given.get(name) ?? "null";
      const where = `"${name}" is part of the address, so it`;
      if (/^(null|[[{])/.test(json)) return `${where} must be a text or a number.`;
      return json === '""' || isDotSegment(fill(segment, given)) ? `${where} cannot be empty, "." or "..".` : [];
    }),
  );
  return problems[0];
}

/** Many servers take the last of two values, which would let a model overrule what an admin has fixed. */
function clashProblem(pairs: string[], inQuery: Arguments): string | undefined {
  const fixed = [...new URLSearchParams(pairs.join("&")).keys()].map((key) => key.toLowerCase());
  const clash = [...inQuery.keys()].find((name) => fixed.includes(name.toLowerCase()));
  return clash && `"${clash}" is set by the tool itself. Leave it out.`;
}

function fill(template: string, given: Arguments): string {
  return template.replace(placeholder, (_, name: string) => encodeValue(given.get(name) ?? '""'));
}

/** A pair is left out when its parameter is, and repeated for each item of a list. */
function fillPair(pair: string, given: Arguments): string[] {
  const values = placeholdersIn(pair).map((name) => queryValues(given.get(name) ?? "null"));
  const [first] = values;
  if (first && values.length === 1) return first.map((value) => pair.replace(placeholder, value));
  return values.every((list) => list.length > 0) ? [fill(pair, given)] : [];
}

function queryValues(json: string): string[] {
  const items = json.startsWith("[") ? membersOf(json).map(([, item]) => item) : [json];
  return items.filter((item) => item !== "null").map(encodeValue);
}

function encodeValue(json: string): string {
  return encode(json.startsWith('"') ? JSON.parse(json) : json);
}

function encode(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}
