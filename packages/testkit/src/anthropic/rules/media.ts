import { imageSize } from "image-size";
import { refuse } from "../../model/refusal";
import { type Message, nestedBlocks } from "../body";
import { limits } from "../limits";
import type { Traits } from "../models";

const formats = new Map([
  ["image/jpeg", "jpg"],
  ["image/png", "png"],
  ["image/gif", "gif"],
  ["image/webp", "webp"],
]);

export function checkMedia(messages: Message[], traits: Traits): void {
  const blocks = nestedBlocks(messages);
  const countMax = traits.contextTokens < 1_000_000 ? 100 : 600;
  const images = blocks.filter(({ block }) => block.type === "image").length;
  if (images > countMax) refuse(`messages: too many images: ${images} > ${countMax} maximum`);
  const sideMax = images > limits.manyImages ? limits.manyImagesSidePixelsMax : limits.imageSidePixelsMax;

  for (const { block, path } of blocks) {
    if ((block.type !== "image" && block.type !== "document") || block.source.type !== "base64") continue;
    const { media_type = "", data = "" } = block.source;
    if (block.type === "image") checkImage(media_type, data, sideMax, path);
    else checkPdf(data, countMax, path);
  }
}

function checkImage(mediaType: string, base64: string, sideMax: number, path: string): void {
  const format = formats.get(mediaType);
  if (!format) refuse(`${path}.source.media_type: Input should be one of ${[...formats.keys()].join(", ")}`);
  if (base64.length > limits.imageBase64BytesMax) refuse(`${path}: image exceeds 10 MB maximum`);
  const image = measure(base64);
  if (image?.type !== format) refuse(`${path}: Could not process image`, 400, "media_processing_failed");
  if (Math.max(image.width, image.height) > sideMax) {
    refuse(`${path}: image dimensions exceed max allowed size: ${sideMax} pixels`, 400, "image_dimensions_too_large");
  }
}

function measure(base64: string): ReturnType<typeof imageSize> | undefined {
  try {
    return imageSize(Buffer.from(base64, "base64"));
  } catch {
    return undefined;
  }
}

/** Reads only what is uncompressed in the file, so pages inside object streams go uncounted. */
function checkPdf(base64: string, pagesMax: number, path: string): void {
  const pdf = Buffer.from(base64, "base64").toString("latin1");
  if (!pdf.startsWith("%PDF-") || pdf.includes("/Encrypt")) {
    refuse(`${path}: Could not process PDF`, 400, "media_processing_failed");
  }
  const pages = pdf.match(/\/Type\s*\/Page\b/g)?.length ?? 0;
  if (pages > pagesMax) refuse(`${path}: A maximum of ${pagesMax} PDF pages may be provided.`);
}
