import type { Endpoint } from "../http/definition";
import { clashesWith, placeholder, placeholdersIn } from "../http/path-template";
import { encodeText } from "../http/url-values";
import { type JsonSchema, parametersOf, requiredOf } from "../json-schema";
import { bodySchemaOf, isPlainObject } from "./body";
import { type Inputs, jsonType } from "./inputs";
import { parameterNamer } from "./names";
import { type Slot, slotsOf } from "./parameters";
import type { Walk } from "./schema";
import { labelOf, type Outcome } from "./values";

export type Request = Pick<Endpoint, "path" | "input" | "headers" | "bodyParameter" | "commaLists">;

interface Route {
  method: Endpoint["method"];
  path: string;
}

type NamedSlot = Slot & { name: string };

/** Gives each of an operation's inputs a name of its own, and a place in the request. */
export function requestOf(route: Route, inputs: Inputs, walk: Walk): Outcome<Request> {
  const slots = allSlotsOf(route, inputs, walk);
  if (!slots.ok) return slots;
  const body = inputs.body && bodySchemaOf(inputs.body, walk);
  if (body?.ok === false) return body;

  const schema = body?.value ?? {};
  const fields = parametersOf(schema);
  const query = slots.value.filter(({ place }) => place === "query").map(({ key }) => `${encodeKey(key)}=`);
  // A call may not have one key in both the query and the body, unless the body is a parameter of its own.
  const isSpread =
    isPlainObject(schema) &&
    clashesWith(withQuery(route.path.replace(placeholder, ""), query), Object.keys(fields)).length === 0;
  // A body's keys cannot be renamed, so the others give way.
  const nameFor = parameterNamer(isSpread ? Object.keys(fields) : []);
  const named = slots.value.map((slot) => ({ ...slot, name: nameFor(slot.key, slot.place) }));
  const bodyParameter = body && !isSpread ? nameFor("body", "request") : undefined;

  const properties = {
    ...Object.fromEntries(named.map((slot) => [slot.name, slot.schema])),
    ...(bodyParameter ? { [bodyParameter]: schema } : fields),
  };
  const required = [
    ...named.filter((slot) => slot.isRequired).map((slot) => slot.name),
    ...(bodyParameter ? (inputs.body?.isRequired ? [bodyParameter] : []) : requiredOf(schema)),
  ];
  const input: JsonSchema = {
    type: "object",
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
  const headers = headersOf(named, inputs.body?.type);
  const commaLists = named.filter((slot) => slot.isCommaList).map((slot) => slot.name);
  const request = {
    path: templateOf(route, named),
    input,
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(bodyParameter && { bodyParameter }),
    ...(commaLists.length > 0 && { commaLists }),
  };
  return { ok: true, value: request };
}

/** The path decides which parameters it has: documents both forget some and declare others. */
function allSlotsOf({ path }: Route, { parameters }: Inputs, walk: Walk): Outcome<Slot[]> {
  const inPath = placeholdersIn(path);
  const slots = inPath.map((key): Slot => ({ key, place: "path", isRequired: true, schema: { type: "string" } }));
  for (const parameter of parameters.filter(({ place, name }) => place !== "path" || inPath.includes(name))) {
    const found = slotsOf(parameter, walk);
    if (!found.ok && parameter.isRequired) return found;
    if (!found.ok) walk.notes.add(`${found.problem} It is left out.`);
    else if (parameter.place === "path") slots.splice(inPath.indexOf(parameter.name), 1, ...found.value);
    else slots.push(...found.value.filter(({ key, place }) => place !== "query" || !isSetBy(path, key)));
  }
  return { ok: true, value: slots };
}

/** Some documents tell operations apart by a query in the path: `/photos?action=list`. */
function isSetBy(path: string, key: string): boolean {
  return new URLSearchParams(path.split("?")[1]).has(key);
}

function templateOf({ method, path }: Route, slots: NamedSlot[]): string {
  const nameOf = (key: string): string =>
    slots.find((slot) => slot.place === "path" && slot.key === key)?.name ?? labelOf(key);
  const address = path.replace(placeholder, (_, key: string) => `{${nameOf(key)}}`).replaceAll(" ", "%20");
  const query = slots.filter(({ place }) => place === "query");
  // What a GET does not place goes to the query under its own name, so most paths stay short.
  const isImplied = method === "GET" && !path.includes("?") && query.every(({ key, name }) => key === name);
  return withQuery(address, isImplied ? [] : query.map(({ key, name }) => `${encodeKey(key)}={${name}}`));
}

function withQuery(path: string, pairs: string[]): string {
  return pairs.length === 0 ? path : `${path}${path.includes("?") ? "&" : "?"}${pairs.join("&")}`;
}

/** Keeps `filter[status]` and `$top` as people know them. */
function encodeKey(key: string): string {
  return encodeText(key).replace(/%(5B|5D|24|3A)/g, (encoded) => decodeURIComponent(encoded));
}

function headersOf(slots: NamedSlot[], bodyType = jsonType): Record<string, string> {
  const given = slots.filter(({ place }) => place === "header").map(({ key, name }) => [key, `{${name}}`]);
  return { ...Object.fromEntries(given), ...(bodyType !== jsonType && { "Content-Type": bodyType }) };
}
