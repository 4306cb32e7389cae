import { formatBytes } from "@/ui/format";

export const packLimits = {
  documentBytesMax: 20 * 1024 * 1024,
  /** In Base64, and with room to spare, this fits in the body of one call to the server. */
  packedBytesMax: 1_500_000,
  sliceBytes: 8 * 1024,
};

/** A document's own bytes, so that the server can tell their encoding, packed and in Base64. */
export async function pack(document: Blob): Promise<string> {
  const { documentBytesMax, packedBytesMax, sliceBytes } = packLimits;
  if (document.size > documentBytesMax) {
    throw new Error(`The document is larger than ${formatBytes(documentBytesMax)}. Import a part of it.`);
  }
  const packed = await new Response(document.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  if (packed.byteLength > packedBytesMax) throw new Error("This is too large to upload. Give its address instead.");
  const bytes = new Uint8Array(packed);
  let text = "";
  for (let start = 0; start < bytes.length; start += sliceBytes) {
    text += String.fromCharCode(...bytes.subarray(start, start + sliceBytes));
  }
  return btoa(text);
}
