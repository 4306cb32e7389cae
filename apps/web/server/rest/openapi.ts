import { httpStatusOf } from "@roundtrip/service";
import { z } from "zod";
import { basePath, type JsonSchema, jsonSchemaOf, pathFieldsOf, type Route } from "./route";

const ErrorBody = z.object({
  error: z.object({ code: z.enum([...Object.keys(httpStatusOf), "internal"]), message: z.string() }),
});

/** By media type. */
type Content = Record<string, { schema: JsonSchema }>;
type Place = "path" | "header" | "body" | "query";

export interface DescribedRoute {
  operationId: string;
  summary: string;
  description: string | undefined;
  parameters: { name: string; in: Place; required: boolean; schema: JsonSchema }[];
  requestBody: { required: true; content: Content } | undefined;
  responses: { 200: { description: string; content: Content }; default: { $ref: string } };
}

const binary = { schema: { type: "string", format: "binary" } } as const;
const text = { schema: { type: "string" } } as const;
const bytes: Content = { "application/octet-stream": binary };
const json = (schema: JsonSchema): Content => ({ "application/json": { schema } });

/** The OpenAPI document, from the table that serves the routes and the schemas that validate them. */
export function describeApi(sections: Record<string, readonly Route[]>, publicUrl: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, routes] of Object.entries(sections)) {
    for (const route of routes) {
      const path = basePath + route.path;
      paths[path] = { ...paths[path], [route.method]: { tags: [tag], ...describeRoute(route) } };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Roundtrip", version: "1" },
    servers: [{ url: publicUrl }],
    security: [{ token: [] }],
    tags: Object.keys(sections).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Error: { description: "What went wrong", content: json(jsonSchemaOf(ErrorBody, "output")) } },
    },
  };
}

export function describeRoute(route: Route): DescribedRoute {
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
    description: route.operation.access === "admin" ? "For admins." : undefined,
    parameters: fields
      .filter(({ place }) => place !== "body")
      .map(({ field, schema, place }) => ({
        name: route.headers?.[field] ?? field,
        in: place,
        required: place === "path" || required.includes(field),
        schema: typeof schema === "object" ? schema : {},
      })),
    requestBody: route.body && { required: true, content: route.body === "json" ? json(bodySchema) : bytes },
    responses: {
      200: { description: "Success", content: replyContent(route) },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

function placeOf(route: Route, field: string): Place {
  if (pathFieldsOf(route).includes(field)) return "path";
  if (route.headers?.[field]) return "header";
  return route.body ? "body" : "query";
}

function replyContent({ reply, operation }: Route): Content {
  if (reply === "events") return { "text/event-stream": text };
  if (reply === "export") return { "text/csv": text, "text/markdown": text, "application/jsonl": text };
  if (reply === "archive") return { "application/zip": binary };
  if (reply) return bytes;
  return json(operation.output ? jsonSchemaOf(operation.output, "output") : { type: "object" });
}
