import type { Image, Turn } from "../journal/blocks";
import type { DraftOf } from "../journal/events";
import { limits } from "../limits";

type Size = Pick<DraftOf<"request.started">, "bytes" | "images">;

const leftOut = "[The pictures of this result are no longer shown. Make the call again if you need them.]";

/** Turns without pictures keep their identity, and so are not encoded again. */
export function withoutImages(turns: readonly Turn[]): Turn[] {
  return turns.map((turn) => {
    if (turn.role !== "user" || !turn.blocks.some((block) => block.type === "result" && block.images)) return turn;
    const blocks = turn.blocks.map((block) => (block.type === "result" ? withoutPictures(block) : block));
    return { role: "user", blocks };
  });
}

export function withoutPictures<Result extends { text: string; images?: Image[] }>(result: Result): Result {
  return result.images ? { ...result, images: undefined, text: `${result.text}\n${leftOut}` } : result;
}

export function imagesIn(turns: readonly Turn[]): Image[] {
  const images: Image[] = [];
  for (const { blocks } of turns)
    for (const block of blocks) if (block.type === "result" && block.images) images.push(...block.images);
  return images;
}

export function sizeOfImages(images: readonly Image[]): Size["images"] {
  const bytes = images.reduce((sum, image) => sum + 4 * Math.ceil(image.bytes / 3), 0);
  return images.length > 0 ? { count: images.length, bytes } : undefined;
}

/** No fewer than a body's tokens: a token of text is at least a byte, and a picture costs by its size on a screen. */
export function weightOf({ bytes, images }: Size): number {
  return images ? bytes - images.bytes + images.count * limits.imageTokensMax : bytes;
}
