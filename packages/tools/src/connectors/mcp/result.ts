import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { ToolContext, ToolOutput } from "@roundtrip/harness";
import type { Picture } from "../../documents/document";
import type { Documents } from "../../documents/documents";
import { limits } from "../../limits";
import { isMap } from "../json-schema";
import type { ListedTool } from "./definition";
import { standardSchema } from "./standard-schema";
import { misfitOf } from "./vetting";

type Viewer = Pick<ToolContext, "vision" | "signal"> & { documents: Documents };

/** What the model is told of a result. What it cannot be shown is named, so that it does not take it for absent. */
export async function outputOf(result: CallToolResult, tool: ListedTool, viewer: Viewer): Promise<ToolOutput> {
  const images: Picture[] = [];
  const parts: string[] = [];
  for (const block of result.content) parts.push(await textOf(block, images, viewer));

  const { structuredContent: structured, isError } = result;
  const said = [...parts, ...result.content.flatMap((block) => fileOf(block)?.base64 ?? [])];
  if (structured !== undefined && !isSaidIn(said, structured)) parts.push(JSON.stringify(structured));
  if (!isError && breaksItsSchema(structured, tool))
    parts.unshift("[This result does not fit the tool's own output schema.]");

  const text = parts.join("\n\n");
  return {
    text: text || (isError ? "It failed, and gave no reason." : ""),
    isError,
    summary: isError ? "Failed" : undefined,
    images: images.length > 0 ? images : undefined,
  };
}

async function textOf(block: ContentBlock, images: Picture[], { documents, vision, signal }: Viewer): Promise<string> {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link")
    return `[Link: ${[block.name, block.uri, block.description].filter(Boolean).join(" · ")}]`;
  if (block.type === "resource" && "text" in block.resource) return `[${block.resource.uri}]\n${block.resource.text}`;

  const { base64 = "", mediaType = "" } = fileOf(block) ?? {};
  const bytes = Buffer.from(base64, "base64");
  const notShown = (why: string): string => `[Not shown: ${mediaType}, ${bytes.length} bytes. ${why}]`;
  if (/^text\/|json$|xml$/.test(mediaType)) return bytes.toString();
  if (!mediaType.startsWith("image/")) return notShown("It is neither text nor a picture.");
  if (vision === false) return notShown("You cannot be shown pictures.");
  if (images.length === limits.picturesPerReadMax) return notShown(`One result shows ${images.length} pictures.`);
  const picture = await documents.run({ kind: "picture", bytes, page: 1 }, signal);
  return "problem" in picture ? notShown("It could not be read as a picture.") : `[Picture ${images.push(picture)}]`;
}

function fileOf(block: ContentBlock): { base64: string; mediaType: string } | undefined {
  if (block.type === "image" || block.type === "audio") return { base64: block.data, mediaType: block.mimeType };
  if (block.type !== "resource" || !("blob" in block.resource)) return undefined;
  return { base64: block.resource.blob, mediaType: block.resource.mimeType ?? "a file" };
}

/** Servers usually give the same thing twice: as JSON in a text, or as a text in an object. The model pays for one. */
function isSaidIn(texts: readonly string[], structured: unknown): boolean {
  const json = JSON.stringify(structured);
  const values = isMap(structured) ? Object.values(structured) : [structured];
  const compact = (text: string): string => text.replace(/\s+/g, "");
  if (texts.some((text) => compact(text) === compact(json))) return true;
  const [only] = values;
  if (values.length !== 1) return false;
  const pieces = Array.isArray(only) ? only.map((item) => (isMap(item) ? (item.text ?? item.data) : item)) : [only];
  const known = new Set(texts);
  return pieces.length > 0 && pieces.every((piece) => typeof piece === "string" && known.has(piece));
}

function breaksItsSchema(structured: unknown, { output }: ListedTool): boolean {
  try {
    return output !== undefined && isMap(structured) && misfitOf(structured, standardSchema(output)) !== undefined;
  } catch {
    // A schema that does not compile promises nothing.
    return false;
  }
}
