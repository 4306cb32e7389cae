import { type OpenApi, readOpenApiDocument } from "./read";

/** Throws for a document that is refused. An object is a document's fields beside its version. */
export async function read(document: object | string, from?: string): Promise<OpenApi> {
  const version = typeof document === "object" && !("swagger" in document) && { openapi: "3.0.3" };
  const isWritten = typeof document === "string" || document instanceof Uint8Array;
  const outcome = await readOpenApiDocument(isWritten ? document : JSON.stringify({ ...version, ...document }), from);
  if (!outcome.ok) throw new Error(outcome.problem);
  return outcome.value;
}

/** The only operation of a document, at a route such as `GET /orders`. */
export async function readOne(
  route: string,
  operation: object,
  rest: object = {},
): Promise<OpenApi["operations"][number] | undefined> {
  const [method = "", path = ""] = route.split(" ");
  return (await read({ paths: { [path]: { [method.toLowerCase()]: operation } }, ...rest })).operations[0];
}

export function taking(schema: object, type = "application/json"): object {
  return { requestBody: { required: true, content: { [type]: { schema } } } };
}
