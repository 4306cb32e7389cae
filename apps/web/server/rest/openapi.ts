import { httpStatusOf } from "@roundtrip/service";
import { z } from "zod";
import { basePath, type JsonSchema, jsonSchemaOf, pathFieldsOf, type Route } from "./route";

const ErrorBody = z.object({
  error: z.object({ code: z.enum([...Object.keys(httpStatusOf), "internal"]), message: z.string() }),
});

const bytes = { "application/octet-stream": {} };
const json = (schema: JsonSchema): object => ({ "application/json": { schema } });

/** The OpenAPI document, from the table that serves the routes and the schemas that validate them. */
export function describeApi(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = basePath + route.path;
    paths[path] = { ...paths[path], [route.method]: describeRoute(route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Roundtrip", version: "1" },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Error: { description: "What went wrong", content: json(jsonSchemaOf(ErrorBody, "output")) } },
    },
  };
}

function describeRoute(route: Route): object {
  const { properties = {}, required = [] } = jsonSchemaOf(route.operation.input, "input");
  const fields = Object.entries(properties)
    .filter(([field]) => !route.without?.includes(field))
    .map(([field, schema]) => ({ field, schema, place: placeOf(route, field) }));
  const inBody = fields.filter(({ place }) => place === "body");
  const bodySchema: JsonSchema = {
    type: "object",
    properties: Object.fromEntries(inBody.map(({ field, schema }) => [field, schema])),
    required: inBody.map(({ field }) => field).filter((field) => required.includes(field)),
  };
  return {
    operationId: route.id,
    summary: route.summary,
    parameters: fields
      .filter(({ place }) => place !== "body")
      .map(({ field, schema, place }) => ({
        name: route.headers?.[field] ?? field,
        in: place,
        required: place === "path" || required.includes(field),
        schema,
      })),
    requestBody: route.body && { required: true, content: route.body === "json" ? json(bodySchema) : bytes },
    responses: {
      200: { description: "Success", content: replyContent(route) },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

function placeOf(route: Route, field: string): "path" | "header" | "body" | "query" {
  if (pathFieldsOf(route).includes(field)) return "path";
  if (route.headers?.[field]) return "header";
  return route.body ? "body" : "query";
}

function replyContent({ reply, operation }: Route): object {
  if (reply === "events") return { "text/event-stream": {} };
  if (reply === "export") return { "text/csv": {}, "application/jsonl": {} };
  if (reply === "archive") return { "application/zip": {} };
  if (reply) return bytes;
  return json(operation.output ? jsonSchemaOf(operation.output, "output") : { type: "object" });
}
