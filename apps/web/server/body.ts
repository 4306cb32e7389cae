import { ServiceError } from "@roundtrip/service";

/** Reads a request's body, and stops holding it as soon as it is over the limit, whatever length it declared. */
export async function readBody(request: Request, bytesMax: number): Promise<Buffer<ArrayBuffer>> {
  if (Number(request.headers.get("content-length")) > bytesMax) throw tooLarge(bytesMax);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    // Cancelling would reset the connection, and the sender would never see why.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      bytes += chunk.byteLength;
      if (bytes > bytesMax) break;
      chunks.push(chunk);
    }
  } catch {
    throw new ServiceError("invalid_input", "The request broke off before its end, so nothing was saved.");
  }
  if (bytes > bytesMax) throw tooLarge(bytesMax);
  return Buffer.concat(chunks);
}

function tooLarge(bytesMax: number): ServiceError {
  const limit = bytesMax < 1024 * 1024 ? `${bytesMax / 1024} KB` : `${bytesMax / 1024 / 1024} MB`;
  return new ServiceError("too_large", `This is larger than the limit of ${limit}, so nothing was saved.`);
}
