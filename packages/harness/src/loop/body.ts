import { buildContext, type Context } from "../context/context";
import { imagesIn, sizeOfImages, withoutImages } from "../context/images";
import type { DraftOf } from "../journal/events";
import { limits } from "../limits";
import { type Body, byteLength, type Model } from "../providers/model";
import type { Step } from "./step";

export interface SizedBody extends Pick<DraftOf<"request.started">, "bytes" | "images"> {
  body: Body;
}

export interface NextRequest {
  context: Context;
  model: Model;
  purpose?: DraftOf<"request.started">["purpose"];
  /** A budget may yet choose another model, or a lower `maxTokens`. */
  on(model: Model, maxTokens?: number): SizedBody;
}

export async function composeRequest(step: Step): Promise<NextRequest> {
  const { thread, run, writer, journal, pictures } = step;
  let context = buildContext(thread);
  // Too many would have the provider refuse every later request. All the older go at once, as that costs the cache.
  if (imagesIn(context.turns).length > limits.contextImagesMax) {
    writer.record({ type: "context.trimmed", runId: run.id, edit: "images-dropped" });
    context = buildContext(thread);
  }
  const needed = new Set(imagesIn(context.turns).map(({ sha256 }) => sha256));
  for (const sha256 of pictures.keys()) if (!needed.has(sha256)) pictures.delete(sha256);
  for (const sha256 of needed) if (!pictures.has(sha256)) pictures.set(sha256, await journal.read(sha256));
  return requestFor({ ...context, pictures }, step.model);
}

export function requestFor(context: Context, usualModel: Model): NextRequest {
  function compose(model: Model, maxTokens: number): SizedBody {
    const turns = model.vision === false ? withoutImages(context.turns) : context.turns;
    const body = model.prepare({ ...context, turns }, maxTokens);
    return { body, bytes: byteLength(body), images: sizeOfImages(imagesIn(turns)) };
  }
  const usual = compose(usualModel, usualModel.maxOutputTokens);
  return {
    context,
    model: usualModel,
    on: (model, maxTokens = model.maxOutputTokens) =>
      model === usualModel && maxTokens === model.maxOutputTokens ? usual : compose(model, maxTokens),
  };
}
