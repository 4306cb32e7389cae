import { setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import {
  downloadOpenApi,
  type Endpoint,
  type OpenApi,
  type OpenApiOperation,
  readOpenApiDocument,
  workspaceLimits,
} from "@roundtrip/tools";
import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { network } from "../platform/network";
import { operation } from "../platform/operation";
import { ToolEntry } from "./schema";

export interface OpenApiReading extends OpenApi<OpenApiOperation<Endpoint>> {
  /** In one connector. */
  toolsMax: number;
}

const Source = z.union(
  [
    z.strictObject({ text: z.string() }),
    z.strictObject({ url: z.string().trim().max(limits.urlCharsMax) }),
    // A file's own bytes, packed and in Base64. Documents shrink to a tenth or less, and so fit in a request.
    z.strictObject({ gzip: z.base64() }),
  ],
  "Give the document as one of text, url and gzip.",
);

/** Lists the tools that an OpenAPI document could give a connector. It stores nothing. */
export const readOpenApi = operation({
  access: "admin",
  input: z.object({ source: Source }),
  async run(_, { source }): Promise<OpenApiReading> {
    const { content, from } = await documentOf(source);
    const read = await readOpenApiDocument(content, from);
    if (!read.ok) throw new ServiceError("invalid_input", read.problem);
    const operations: OpenApiReading["operations"] = [];
    for (const found of read.value.operations) {
      // Checking a schema compiles it, and thousands of them take seconds.
      await nextTurn();
      operations.push(checked(found));
    }
    return { ...read.value, operations, toolsMax: limits.connectorToolsMax };
  },
});

/** What is offered has passed the check that saving makes. */
function checked(found: OpenApiOperation): OpenApiOperation<Endpoint> {
  if (!found.ok) return found;
  const { endpoint, notes, ...listing } = found;
  const { data, error } = ToolEntry.safeParse(endpoint);
  if (data) return { ...listing, endpoint: data, notes };
  return { ...listing, ok: false, problem: `Its tool could not be saved. ${error.issues[0]?.message}` };
}

interface Document {
  content: Uint8Array | string;
  /** Its address, if it was fetched. */
  from?: string;
}

async function documentOf(source: z.output<typeof Source>): Promise<Document> {
  if ("text" in source) return { content: source.text };
  return "url" in source ? download(source.url) : { content: await unpack(source.gzip) };
}

async function download(address: string): Promise<Document> {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new ServiceError(
      "invalid_input",
      "Give a whole http or https address, such as https://shop.example.com/openapi.json.",
    );
  }
  const { username, password, href } = new URL(address);
  if (username || password) {
    throw new ServiceError(
      "invalid_input",
      "The address cannot hold a user name or a password. Download the document, and choose the file.",
    );
  }
  const downloaded = await downloadOpenApi(network, href, limits.connectorTimeoutSecondsDefault);
  if (!downloaded.ok) throw new ServiceError("invalid_input", downloaded.problem);
  return downloaded.value;
}

async function unpack(base64: string): Promise<Uint8Array> {
  const maxOutputLength = workspaceLimits.openApi.bytesMax;
  return promisify(gunzip)(Buffer.from(base64, "base64"), { maxOutputLength }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? new ServiceError(
          "too_large",
          `The document is larger than ${maxOutputLength / 1024 ** 2} MB. Import a part of it.`,
        )
      : new ServiceError("invalid_input", "The upload is not gzip, or is cut short. Send it again.");
  });
}
