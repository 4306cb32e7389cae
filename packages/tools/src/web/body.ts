import { megabytes } from "../text/strings";
import { type Failure, failure } from "./web-tool";

export interface Body {
  kind: "body";
  bytes: Uint8Array;
  contentType: string;
}

/** Counts bytes as they are unpacked, so that neither an endless answer nor a compression bomb is ever held whole. */
export async function readBody({ headers, body }: Response, bytesMax: number): Promise<Body | Failure> {
  const tooLarge = (size: string): Failure =>
    failure("Too large", `The answer ${size} ${megabytes(bytesMax)}, so it was not read. Look for a smaller source.`);
  const declared = Number(headers.get("content-length"));
  if (declared > bytesMax) return tooLarge(`has ${megabytes(declared)}, which is over the limit of`);

  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > bytesMax)
      return tooLarge(headers.has("content-encoding") ? "unpacks to more than" : "had not ended after");
  }
  return { kind: "body", bytes: Buffer.concat(chunks), contentType: headers.get("content-type") ?? "" };
}
