import { harnessLimits } from "@roundtrip/harness";
import sharp, { type Sharp } from "sharp";
import { limits } from "../../limits";
import { type Picture, Unreadable } from "../document";
import { containerOf } from "../kinds";

sharp.cache(false);

/** A picture or a page, upright and small enough for any model, and with nothing else that its file held. */
export async function pictureOf(bytes: Uint8Array, page: number): Promise<Picture> {
  const image = containerOf(bytes, ".pdf") === "pdf" ? await pageOf(bytes, page) : await imageOf(bytes, page);
  const { imageSidePixelsMax, imageBytesMax } = harnessLimits;
  const within = (side: number): Sharp =>
    image.clone().resize(side, side, { fit: "inside", withoutEnlargement: true }).flatten({ background: "white" });
  const png = await within(imageSidePixelsMax).png().toBuffer();
  if (png.length <= imageBytesMax) return { mediaType: "image/png", content: png };
  for (const side of [imageSidePixelsMax, imageSidePixelsMax / 2]) {
    for (const quality of [85, 65, 40, 15]) {
      const jpeg = await within(side).jpeg({ quality }).toBuffer();
      if (jpeg.length <= imageBytesMax) return { mediaType: "image/jpeg", content: jpeg };
    }
  }
  throw new Unreadable("is too grainy to be made small enough for a model. Save it at a lower resolution.");
}

async function pageOf(bytes: Uint8Array, page: number): Promise<Sharp> {
  const { drawPdfPage } = await import("./pdf");
  const { rgba, width, height } = drawPdfPage(bytes, page, harnessLimits.imageSidePixelsMax);
  return sharp(rgba, { raw: { width, height, channels: 4 } });
}

async function imageOf(bytes: Uint8Array, page: number): Promise<Sharp> {
  // sharp would also draw SVG and more, which nobody has asked it to be safe with.
  if (containerOf(bytes, "") !== "picture") throw new Unreadable("is neither a picture nor a PDF document.");
  const { width, height, pages = 1 } = await sharp(bytes, { limitInputPixels: false }).metadata();
  if (width * height > limits.picturePixelsMax) {
    throw new Unreadable(
      `has ${width} by ${height} pixels, and the limit is ${limits.picturePixelsMax / 1e6} million. Scale it down.`,
    );
  }
  if (page > pages) throw new Unreadable(`has no page ${page}: its last is ${pages}.`);
  return sharp(bytes, { page: page - 1, failOn: "error" }).autoOrient();
}
