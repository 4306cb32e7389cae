import { buildContext, type Context } from "../context/context";
import { sizeOfImages, withoutImages } from "../context/images";
import type { DraftOf } from "../journal/events";
import { limits } from "../limits";
import { type Body, byteLength, type Model } from "../providers/model";
import type { Step } from "./step";

export interface SizedBody extends Pick<DraftOf<"request.started">, "bytes" | "images"> {
  body: Body;
}

export interface NextRequest {
  context: Context;
  /** A budget may yet choose another model, or a lower `maxTokens`. */
  on(model: Model, maxTokens?: number): SizedBody;
}

export async function composeRequest(step: Step): Promise<NextRequest> {
  const { thread } = step;
  await gatherPictures(step);
  const context: Context = { ...buildContext(thread), pictures: step.pictures };

  function compose(model: Model, maxTokens: number): SizedBody {
    const isBlind = model.vision === false;
    const body = model.prepare(isBlind ? { ...context, turns: withoutImages(context.turns) } : context, maxTokens);
    return { body, bytes: byteLength(body), images: isBlind ? undefined : sizeOfImages(thread.images) };
  }
  const usual = compose(step.model, step.model.maxOutputTokens);
  return {
    context,
    on: (model, maxTokens = model.maxOutputTokens) =>
      model === step.model && maxTokens === model.maxOutputTokens ? usual : compose(model, maxTokens),
  };
}

/** Too many would have the provider refuse every later request. All the older go at once, as that costs the cache. */
async function gatherPictures({ thread, run, writer, journal, pictures }: Step): Promise<void> {
  if (thread.images.length > limits.contextImagesMax) {
    writer.record({ type: "context.edited", runId: run.id, edit: "images-dropped" });
  }
  const needed = new Set(thread.images.map(({ sha256 }) => sha256));
  for (const sha256 of pictures.keys()) if (!needed.has(sha256)) pictures.delete(sha256);
  for (const sha256 of needed) if (!pictures.has(sha256)) pictures.set(sha256, await journal.read(sha256));
}
