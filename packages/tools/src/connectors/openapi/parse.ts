import { limits } from "../../limits";
import { decodeText } from "../../text/decode";
import { isMap } from "../json-schema";
import { labelOf, mapOf, type Node, type Outcome, refused, textOf } from "./values";
import { parseYaml } from "./yaml";

export const tooLarge = `The document is larger than ${limits.openApi.bytesMax / 1024 ** 2} MB. Import a part of it.`;

/** The root of an OpenAPI or Swagger document, or what the content is instead. */
export async function parseDocument(content: Uint8Array | string): Promise<Outcome<Node>> {
  if (content.length > limits.openApi.bytesMax) return refused(tooLarge);
  const decoded = typeof content === "string" ? content.replace(/^\ufeff/, "") : decodeText(content);
  if (decoded === null) return refused("This is not text. Give the OpenAPI document as JSON or YAML.");
  const text = withoutFence(decoded);
  const start = text.trimStart();
  if (start === "") return refused("The document is empty.");
  if (start.startsWith("<")) {
    return refused(
      "This is a web page or XML, not an OpenAPI document. Swagger UI and Redoc link to the document under their " +
        "title, often as /openapi.json or /v3/api-docs.",
    );
  }
  const parsed = await parseText(text, /^[{[]/.test(start));
  if (!parsed.ok) return parsed;
  const root = mapOf(parsed.value);
  const problem = kindProblem(root);
  return problem ? refused(problem) : { ok: true, value: root };
}

/** What is copied from a README or a chat comes in a Markdown code block. */
function withoutFence(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith("```") && trimmed.endsWith("```") ? trimmed.slice(0, -3).replace(/^.*/, "") : text;
}

async function parseText(text: string, looksLikeJson: boolean): Promise<Outcome<unknown>> {
  if (!looksLikeJson) return parseYaml(text);
  try {
    return { ok: true, value: JSON.parse(text.trim()) };
  } catch {
    // YAML forgives a trailing comma, and otherwise names the line, which JSON.parse does not.
    return parseYaml(text);
  }
}

function kindProblem(root: Node): string | undefined {
  const version = textOf(root.openapi ?? root.swagger ?? root.swaggerVersion);
  if (version === "") {
    if ("item" in root && "info" in root) return "This is a Postman collection. Convert it to OpenAPI first.";
    if ("asyncapi" in root) return "This is an AsyncAPI document, which describes messages and not HTTP requests.";
    return 'This is not an OpenAPI document: it has no "openapi" or "swagger" field at its top.';
  }
  if (!/^[23](\.|$)/.test(version)) return `Version ${labelOf(version)} cannot be read. Give OpenAPI 3 or Swagger 2.0.`;
  return isMap(root.paths) ? undefined : 'The document has no "paths", so it has no operations to import.';
}
