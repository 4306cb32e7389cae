import { ServiceError, workspaceLimits } from "@roundtrip/service";
import type { HonoRequest } from "hono";
import { readBody } from "../body";
import { limits } from "../limits";
import { jsonSchemaOf, type Route } from "./route";

type Fields = Record<string, unknown>;

/** Gathers an operation's input from a request. Checking it is left to the operation. */
export function inputReader(route: Route): (request: HonoRequest) => Promise<Fields> {
  const { properties = {} } = jsonSchemaOf(route.operation.input, "input");

  /** Addresses and headers hold only text, so a field that wants a number or a boolean gets one if its text spells one. */
  function typed([field, text]: [string, string]): [string, unknown] {
    const schema = properties[field];
    const isNumber = typeof schema === "object" && (schema.type === "integer" || schema.type === "number");
    if (typeof schema === "object" && schema.type === "boolean" && /^(true|false)$/.test(text))
      return [field, text === "true"];
    return [field, isNumber && /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text];
  }

  return async (request) => {
    // An empty value counts as absent, as in the `?cursor=` of a paging loop's first turn.
    const query = route.body ? [] : Object.entries(request.query()).filter(([, text]) => text !== "");
    const headers = Object.entries(route.headers ?? {}).flatMap(([field, name]): [string, string][] => {
      const text = request.header(name);
      return text ? [[field, text]] : [];
    });
    // The path comes last, so that nothing else can name another thread than the address does.
    const texts = [...query, ...headers, ...Object.entries<string>(request.param())];
    return { ...(await bodyFields(route, request.raw)), ...Object.fromEntries(texts.map(typed)) };
  };
}

async function bodyFields({ body }: Route, request: Request): Promise<Fields> {
  switch (body) {
    case "bytes":
      return { content: await readBody(request, workspaceLimits.fileBytesMax) };
    case "json":
      return parseObject(await readBody(request, limits.jsonBytesMax));
    case undefined:
      return {};
  }
}

function parseObject(bytes: Uint8Array): Fields {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const problem = error instanceof SyntaxError ? "valid JSON" : "valid UTF-8";
    throw new ServiceError("invalid_input", `The body is not ${problem}. Send a JSON object in UTF-8.`);
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return { ...value };
  throw new ServiceError("invalid_input", "The body must be a JSON object.");
}
