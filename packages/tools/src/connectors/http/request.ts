import { secretPlaceholder, type ToolContext } from "@roundtrip/harness";
import { isMap, parametersOf, requiredOf } from "../json-schema";
import { type Endpoint, type HttpConnector, isRead } from "./definition";
import { membersOf } from "./json-members";
import { clashesWith, isDotSegment, parseTemplate, placeholder, placeholdersIn, requiredBy } from "./path-template";
import { bodyFormatOf, bodyProblem, type Content, contentOf, type Member, writeBody } from "./request-body";
import { fillHeaders, headerParametersOf, headerValueProblem } from "./tool-headers";
import { encodeText, encodeValue, isTooLongToWriteOut, itemsOf } from "./url-values";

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

/** Arguments that the path or a header names go there. The rest are the query of a GET, and the body of anything else. */
export function prepareRequest(
  connector: HttpConnector,
  endpoint: Endpoint,
  { inputText, idempotencyKey }: Pick<ToolContext, "inputText" | "idempotencyKey">,
): Prepared {
  const given: Arguments = new Map(membersOf(inputText));
  const { segments, pairs } = parseTemplate(endpoint.path);
  const placed = placeholdersIn(endpoint.path);
  const inHeaders = headerParametersOf(endpoint);
  const rest = [...given].filter(([name]) => !placed.includes(name) && !inHeaders.includes(name));
  const [inQuery, inBody] = isRead(endpoint) ? [rest, []] : [[], rest];
  const outsideBody = [...given].filter((member) => !inBody.some(([name]) => name === member[0]));
  const own = Object.fromEntries(Object.entries(connector.headers).map(([name, value]) => [name.toLowerCase(), value]));
  const ofTool = fillHeaders(endpoint, given);
  const contentType = ofTool["content-type"] ?? own["content-type"] ?? "application/json";
  const format = bodyFormatOf(contentType) ?? "json";
  const content = contentOf(endpoint, inBody);

  const problem =
    exponentProblem(format === "form" ? [...outsideBody, ...content.members] : outsideBody) ??
    segmentProblem(segments, given) ??
    absenceProblem(endpoint, given) ??
    clashProblem(endpoint, rest, content) ??
    headerValueProblem(endpoint, given) ??
    maskedSecretProblem(endpoint, given) ??
    bodyProblem(endpoint, inBody, format);
  if (problem) return { ok: false, problem };

  const path = segments.map((segment) => fill(segment, given)).join("/");
  const valuesOf = (name: string): string[] => {
    const values = queryValues(given.get(name) ?? "null");
    return values.length > 0 && endpoint.commaLists?.includes(name) ? [values.join(",")] : values;
  };
  const query = [
    ...pairs.flatMap((pair) => fillPair(pair, given, valuesOf)),
    ...inQuery.flatMap(([name]) => valuesOf(name).map((value) => `${encodeText(name)}=${value}`)),
  ].join("&");
  const hasBody = inBody.length > 0 || !(endpoint.bodyParameter || ["GET", "DELETE"].includes(endpoint.method));
  const body = hasBody ? writeBody(content, format) : undefined;
  const headers = {
    accept: "application/json, */*;q=0.8",
    "user-agent": "Roundtrip",
    // What the model gives never replaces a header of the connector, which may be what confines it to one account.
    ...ofTool,
    ...own,
    ...(hasBody && { "content-type": contentType }),
    ...(!isRead(endpoint) && { "idempotency-key": idempotencyKey }),
  };
  const url = new URL(`${connector.baseUrl}${path}${query && `?${query}`}`).href;
  return { ok: true, request: { method: endpoint.method, url, headers, body } };
}

function exponentProblem(members: Member[]): string | undefined {
  const unfit = members.find(([, json]) => itemsOf(json).some(isTooLongToWriteOut));
  return unfit && `"${unfit[0]}" has too large an exponent. Write the number out.`;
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

/** A query without one of its filters would reach more than was asked for. */
function absenceProblem(endpoint: Endpoint, given: Arguments): string | undefined {
  const placed = placeholdersIn(endpoint.path);
  const isEmpty = (name: string): boolean => queryValues(given.get(name) ?? "null").length === 0;
  const isInQuery = (name: string): boolean => isRead(endpoint) && !headerParametersOf(endpoint).includes(name);
  const required = requiredOf(endpoint.input).filter((name) => isInQuery(name) || placed.includes(name));
  const absent = [...requiredBy(endpoint.path), ...required].find(isEmpty);
  if (absent !== undefined)
    return `"${absent}" is required in the address, so it cannot be missing, null or an empty list.`;
  // To a model, an empty list means "none of them". To a server, no filter means "all of them".
  const emptied = placed.find((name) => !isRead(endpoint) && given.get(name)?.startsWith("[") && isEmpty(name));
  return emptied && `"${emptied}" is an empty list, which an address cannot express. Give it at least one value.`;
}

function clashProblem({ path, input, bodyParameter }: Endpoint, rest: Member[], content: Content): string | undefined {
  const keys = (bodyParameter ? content.members : rest).map(([name]) => name);
  // A key that the body's own schema lists is meant to be there, whatever the query has.
  const schema = bodyParameter && parametersOf(input)[bodyParameter];
  const meant = isMap(schema) ? parametersOf(schema) : {};
  const clash = clashesWith(path, keys).find((name) => !Object.hasOwn(meant, name));
  return clash && `"${clash}" is set by the tool itself. Leave it out.`;
}

function maskedSecretProblem(endpoint: Endpoint, given: Arguments): string | undefined {
  const holder = [...given].find((member) => member.some((text) => text.includes(secretPlaceholder)));
  if (!holder || isRead(endpoint)) return undefined;
  return (
    `"${holder[0]}" holds ${secretPlaceholder}, which stands for a secret that you cannot see, and sending it would ` +
    "lose the real value. Leave that part out if the API then keeps it, or ask the person to make this change."
  );
}

function fill(template: string, given: Arguments): string {
  return template.replace(placeholder, (_, name: string) => encodeValue(given.get(name) ?? '""'));
}

/** A pair is repeated for each item of a list, and left out for an optional parameter that has no value. */
function fillPair(pair: string, given: Arguments, valuesOf: (name: string) => string[]): string[] {
  const values = placeholdersIn(pair).map(valuesOf);
  const [first] = values;
  if (first && values.length === 1) return first.map((value) => pair.replace(placeholder, value));
  return [fill(pair, given)];
}

function queryValues(json: string): string[] {
  return itemsOf(json)
    .filter((item) => item !== "null")
    .map(encodeValue);
}
