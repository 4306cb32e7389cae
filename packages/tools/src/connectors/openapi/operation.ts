import { limits } from "../../limits";
import { type Endpoint, httpMethods } from "../http/definition";
import { type Inputs, inputsOf } from "./inputs";
import { type Request, requestOf } from "./request";
import { isCredential, type Security } from "./security";
import { serversOf } from "./servers";
import { labelOf, listOf, type Node, type Outcome, proseOf, refused } from "./values";

/** What a document can say of a tool. Its timeout, and whether it may be sent twice, are the admin's to say. */
export type ImportedEndpoint = Omit<Endpoint, "idempotent" | "timeoutSeconds">;

export interface Listing {
  /** The tool's name, which no other operation of the document has. */
  name: string;
  method: string;
  path: string;
  summary: string;
  tag: string;
  isDeprecated: boolean;
}

export type OpenApiOperation<Tool = ImportedEndpoint> = Listing &
  (
    | { ok: true; endpoint: Tool /** Where the tool differs from what the document says. */; notes: string[] }
    | { ok: false; problem: string }
  );

/** An operation as the document has it. */
export interface Found {
  name: string;
  method: string;
  path: string;
  item: Node;
  operation: Node;
}

export interface Surroundings {
  root: Node;
  from: string | undefined;
  servers: string[];
  security: Security;
}

export function operationOf(found: Found, surroundings: Surroundings): OpenApiOperation {
  const { name, method, path, item, operation } = found;
  const listing = {
    name,
    method,
    path: labelOf(path),
    summary: labelOf(operation.summary || operation.description || item.summary),
    tag: labelOf(listOf(operation.tags)[0]),
    isDeprecated: operation.deprecated === true,
  };
  const built = endpointOf(found, surroundings);
  return built.ok ? { ...listing, ok: true, ...built.value } : { ...listing, ...built };
}

function endpointOf(
  found: Found,
  surroundings: Surroundings,
): Outcome<{ endpoint: ImportedEndpoint; notes: string[] }> {
  const method = httpMethods.find((known) => known === found.method);
  if (!method) return refused(`A tool cannot use the method ${found.method}.`);
  if (found.path.length > limits.openApi.pathCharsMax) {
    return refused(
      `Its path is too long: the limit is ${limits.openApi.pathCharsMax.toLocaleString("en-US")} characters.`,
    );
  }
  const declared = inputsOf(surroundings.root, found.item, found.operation);
  if (!declared.ok) return declared;
  const { parameters, body } = declared.value;
  if (method === "GET" && body?.isRequired) return refused("It needs a body, which a GET cannot have.");

  const credentials = parameters.filter(
    ({ place, name }) => place === "header" && isCredential(name, surroundings.security),
  );
  const inputs = {
    parameters: parameters.filter((parameter) => !credentials.includes(parameter)),
    body: method === "GET" ? undefined : body,
  };
  // A fragment only tells two operations on one path apart.
  const fitted = fit({ method, path: found.path.replace(/#.*/s, "") }, inputs, surroundings.root);
  if (!fitted.ok) return fitted;

  const description = descriptionOf(found);
  const notes = [
    ...serverNotes(found, surroundings),
    ...credentials
      .filter(({ isRequired }) => isRequired)
      .map(({ name }) => `It needs the header ${labelOf(name)} on the connector.`),
    ...(body && !inputs.body ? ["Its body is left out, because a GET cannot have one."] : []),
    ...fitted.value.notes,
    ...(description.endsWith(" …") ? ["Its description is shortened."] : []),
  ];
  const endpoint = { name: found.name, description, method, ...fitted.value.request };
  return { ok: true, value: { endpoint, notes: notes.slice(0, limits.openApi.notesMax) } };
}

/** Follows the schemas as deep as the size of a tool allows. */
function fit(
  route: Pick<Endpoint, "method" | "path">,
  inputs: Inputs,
  root: Node,
): Outcome<{ request: Request; notes: Set<string> }> {
  for (let levels = limits.openApi.schemaLevelsMax; levels > 0; levels -= 1) {
    const walk = { root, levels, charsLeft: limits.openApi.schemaCharsMax, notes: new Set<string>() };
    const request = requestOf(route, inputs, walk);
    if (walk.charsLeft < 0) continue;
    if (!request.ok) return request;
    if (JSON.stringify(request.value.input).length > limits.openApi.schemaCharsMax) continue;
    return { ok: true, value: { request: request.value, notes: walk.notes } };
  }
  const most = limits.openApi.schemaCharsMax.toLocaleString("en-US");
  return refused(`Its parameters take over ${most} characters, even without what is nested in them.`);
}

function descriptionOf({ method, path, item, operation }: Found): string {
  const summary = proseOf(operation.summary || item.summary, limits.openApi.descriptionCharsMax);
  const details = proseOf(operation.description || item.description, limits.openApi.descriptionCharsMax);
  const parts = details.startsWith(summary.replace(/\.$/, "")) ? [details] : [summary, details];
  const text = parts.filter(Boolean).join("\n\n") || `${method} ${path}`;
  return proseOf(operation.deprecated === true ? `Deprecated. ${text}` : text, limits.openApi.descriptionCharsMax);
}

function serverNotes({ item, operation }: Found, { servers, from }: Surroundings): string[] {
  const own = serversOf({ servers: operation.servers ?? item.servers }, from);
  if (own.length === 0 || own.some((server) => servers.includes(server))) return [];
  return [`It is served from ${labelOf(own[0])}, so it needs a connector with that base address.`];
}
