import { demoConnectorNames } from "@roundtrip/demo/names";
import { nestsWithin } from "@roundtrip/harness/views";
import {
  bodyFormatOf,
  httpMethods,
  isMap,
  type JsonSchema,
  parametersOf,
  pathProblem,
  schemaProblems,
} from "@roundtrip/tools";
import { placementProblems } from "@roundtrip/tools/browser";
import { z } from "zod";
import { address, figure, flag, noRepeats, prose } from "../config/fields";
import { limits } from "../limits";

export const ConnectorName = z
  .string(`A connector's name needs 1 to ${limits.nameCharsMax} letters, digits, dashes or underscores, such as shop.`)
  .trim()
  .normalize("NFC")
  .max(limits.nameCharsMax)
  .regex(/^[\p{L}\p{M}\p{N}_-]+$/u)
  .refine((name) => !demoConnectorNames.includes(name.toLowerCase()), "This name belongs to the demo. Choose another.");

export const ToolName = z
  .string(
    `A tool's name needs 1 to ${limits.nameCharsMax} letters, digits, dots, dashes or underscores, such as refund.`,
  )
  .trim()
  .normalize("NFC")
  .max(limits.nameCharsMax)
  .regex(/^[\p{L}\p{M}\p{N}._-]+$/u);

const ownHeader =
  /^(connection|content-length|expect|host|idempotency-key|keep-alive|te|trailer|transfer-encoding|upgrade)$/i;

/** No message here repeats what was given: a value pasted in the place of a name is a secret all the same. */
function headerProblem(name: string, value: string | null, earlier: string[]): string | undefined {
  if (!/^[A-Za-z0-9][\w.-]*$/.test(name) || name.length > limits.nameCharsMax) {
    return `A header's name needs 1 to ${limits.nameCharsMax} ASCII letters, digits or dashes, such as X-Api-Key.`;
  }
  if (ownHeader.test(name)) return `Roundtrip sets the header ${name} itself. Remove it.`;
  if (earlier.some((other) => other.toLowerCase() === name.toLowerCase()))
    return "This header is listed twice. Keep one.";
  if (value === null) return undefined;
  if (/^(bearer|basic)?$/i.test(value)) return "This header has no value. Give one, or remove the header.";
  if (/^content-type$/i.test(name) && !bodyFormatOf(value)) {
    return "A body is sent as JSON or as a form. Give a JSON type or application/x-www-form-urlencoded, or remove this header.";
  }
  if (value.length > limits.headerCharsMax)
    return `A header can have at most ${figure(limits.headerCharsMax)} characters.`;
  return /^[ -~]+$/.test(value)
    ? undefined
    : "This header holds a line break or a character outside ASCII. Copy it again.";
}

/** A null keeps the value that is stored under that name. */
export const Headers = z.record(z.string(), z.string().trim().nullable()).superRefine((headers, context) => {
  const names = Object.keys(headers);
  if (names.length > limits.headersMax) {
    return context.addIssue({ code: "custom", message: `A connector can have at most ${limits.headersMax} headers.` });
  }
  for (const [index, [name, value]] of Object.entries(headers).entries()) {
    const message = headerProblem(name, value, names.slice(0, index));
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

/** A tool's own headers are stored and shown in the clear. */
const ToolHeaders = z.record(z.string(), z.string().trim()).superRefine((headers, context) => {
  for (const { path, message } of Headers.safeParse(headers).error?.issues ?? []) {
    context.addIssue({ code: "custom", path, message });
  }
  for (const name of Object.keys(headers).filter((header) => /^((proxy-)?authorization|cookie)$/i.test(header))) {
    const message = `A tool's headers are not encrypted. Put ${name} among the connector's headers.`;
    context.addIssue({ code: "custom", path: [name], message });
  }
});

export const TimeoutSeconds = z
  .number(`The timeout must be a number of seconds above 0, and at most ${limits.connectorTimeoutSecondsMax}.`)
  .positive()
  .max(limits.connectorTimeoutSecondsMax);

const InputSchema = z
  .custom<JsonSchema>(isMap, "A tool's input must be a JSON Schema, with a type and properties.")
  .refine((schema) => nestsWithin(schema, limits.schemaLevelsMax), {
    error: `A tool's input can nest at most ${limits.schemaLevelsMax} levels deep.`,
    abort: true,
  })
  .refine((schema) => JSON.stringify(schema).length <= limits.schemaCharsMax, {
    error: `A tool's input can have at most ${figure(limits.schemaCharsMax)} characters as JSON.`,
    abort: true,
  })
  .overwrite((schema) => ("type" in schema ? schema : { type: "object", ...schema }))
  .superRefine((schema, context) => {
    for (const problem of schemaProblems(schema)) context.addIssue({ code: "custom", ...problem });
  });

export const ToolEntry = z
  .object({
    name: ToolName,
    description: prose("A tool's description", limits.toolDescriptionCharsMax).trim().default(""),
    method: z
      .string()
      .trim()
      .toUpperCase()
      .pipe(z.enum(httpMethods, `The method must be one of ${httpMethods.join(", ")}.`)),
    path: z
      .string()
      .trim()
      .max(limits.urlCharsMax, `A path can have at most ${figure(limits.urlCharsMax)} characters.`),
    input: InputSchema.default({ type: "object", properties: {}, additionalProperties: false }),
    idempotent: flag("idempotent"),
    timeoutSeconds: TimeoutSeconds.default(limits.connectorTimeoutSecondsDefault),
    headers: ToolHeaders.optional(),
    bodyParameter: z.string().trim().optional(),
    commaLists: z.array(z.string().trim()).max(limits.listItemsMax).optional(),
  })
  .superRefine((tool, context) => {
    const message = pathProblem(tool.path, Object.keys(parametersOf(tool.input)));
    if (message) context.addIssue({ code: "custom", path: ["path"], message });
    for (const problem of placementProblems(tool)) context.addIssue({ code: "custom", ...problem });
  });

export const ConnectorEntry = z.object({
  name: ConnectorName,
  kind: z.literal("http").default("http"),
  baseUrl: address({ example: "https://shop.example.com/api", secretsGo: "Put credentials in a header." }),
  headers: Headers.optional(),
  untrusted: flag("untrusted"),
  tools: z
    .array(ToolEntry)
    .max(limits.connectorToolsMax, `A connector can have at most ${limits.connectorToolsMax} tools. Split it in two.`)
    .default([])
    .superRefine(noRepeats((tool) => tool.name)),
});
export type ConnectorEntry = z.output<typeof ConnectorEntry>;

/** What is stored in the clear, as it is read back. */
export const ConnectorDefinition = z.object({
  baseUrl: z.string(),
  headerNames: z.array(z.string()),
  untrusted: z.boolean(),
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      method: z.enum(httpMethods),
      path: z.string(),
      input: z.custom<JsonSchema>(isMap),
      idempotent: z.boolean(),
      timeoutSeconds: z.number(),
      headers: z.record(z.string(), z.string()).optional(),
      bodyParameter: z.string().optional(),
      commaLists: z.array(z.string()).optional(),
    }),
  ),
});
export type ConnectorDefinition = z.output<typeof ConnectorDefinition>;
