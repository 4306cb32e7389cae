import { z } from "zod";
import { asHeadersSay, failed, failureOfPage, failureOfStatus, isPage, quotationOf } from "../failures";
import type { Failed } from "../model";

export const checkAddress = "Check the provider's address, which usually ends in /v1.";
export const notTheApi = failed("rejected", `The address did not answer like OpenAI's chat API. ${checkAddress}`);

const tooLong =
  /context[_ ](length|size|window)|maximum (context|model length)|exceeds the maximum number of tokens|too large for model|prompt is too long/i;
const outOfCredit = /insufficient[_ ](quota|balance|credits)/i;

/** Refusals that only an admin can mend, by their wording: servers agree on no codes. */
const remedies: [RegExp, string][] = [
  [
    /--enable-auto-tool-choice|--tool-call-parser/,
    "This vLLM server cannot call tools until it is started with --enable-auto-tool-choice and --tool-call-parser.",
  ],
  [/--jinja/, "This llama.cpp server cannot call tools until it is started with --jinja."],
  [
    /not support (tools|tool use|function)|support tool use|(tools?|function calling|tool use)['"`]? (is|are) not (supported|enabled)/i,
    "This model cannot call tools, so choose another or take the agent's tools away.",
  ],
  [
    /use ['"`]?max_completion_tokens/i,
    "This model wants its output limit under another name, so an admin must set the provider's tokenLimitField to max_completion_tokens.",
  ],
  [
    /stream_options/,
    "This server does not take a request for usage, so an admin must turn off the provider's askForUsage.",
  ],
  [
    /roles must alternate|Unexpected role 'user' after/i,
    "This model needs turns to alternate, so an admin must turn on the provider's alternateRoles.",
  ],
  [/Tool call id was/, "This model takes only short call ids, so an admin must turn on the provider's shortCallIds."],
  [
    /(image|vision|multimodal).{0,40}(not supported|only supported)|not (support|a) (image|vision|multimodal)|support image input|unknown variant .image_url/i,
    "This model takes no pictures, so an admin must turn them off for it.",
  ],
];

const ErrorFields = z.object({
  error: z.unknown().optional(),
  message: z.unknown().optional(),
  detail: z.unknown().optional(),
  code: z.unknown().optional(),
  // OpenRouter passes on what the model's own provider said.
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});

/** An error may be a string, an object, an object in an object, or the first of a list. */
function readError(error: unknown): { said: string; code?: unknown } {
  if (typeof error === "string") return { said: error };
  const fields = ErrorFields.safeParse(Array.isArray(error) ? error[0] : error).data;
  if (!fields) return { said: "" };
  if (fields.error && !fields.message) return readError(fields.error);
  const message = fields.message ?? fields.detail ?? "";
  const said = typeof message === "string" ? message : JSON.stringify(message);
  return { said: fields.metadata ? `${said}: ${fields.metadata.raw}` : said, code: fields.code };
}

/** An error inside a stream has no status, unless its code is one. */
export function failureOfError(error: unknown, httpStatus?: number): Failed {
  const { said, code } = readError(error);
  const status = httpStatus ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : 500);
  const words = `${code} ${said}`;
  if (outOfCredit.test(words)) return failureOfStatus(402, said, checkAddress);
  if (status !== 429 && tooLong.test(words)) return failureOfStatus(413, said, checkAddress);
  // Gemini refuses a key with a 400.
  if (status === 401 || /API key not valid|pass a valid API key/i.test(said))
    return { ...failureOfStatus(401, said, checkAddress), keyRefused: true };
  const [, remedy] = remedies.find(([wording]) => wording.test(said)) ?? [];
  return remedy ? failed("rejected", remedy + quotationOf(said)) : failureOfStatus(status, said, checkAddress);
}

export async function failureOfResponse(response: Response): Promise<Failed> {
  const { status, headers } = response;
  const body = await response.text().catch(() => "");
  const isProxys = (isPage(headers) || body.trimStart().startsWith("<")) && status >= 400 && status !== 413;
  return asHeadersSay(isProxys ? failureOfPage(status, checkAddress) : failureOfError(jsonOr(body), status), headers);
}

/** For a body with the status 200 that is no stream. */
export function failureOfWhole(body: string): Failed {
  const { error, choices } = Object(jsonOr(body));
  if (error) return failureOfError(error);
  if (!choices) return notTheApi;
  return failed(
    "rejected",
    "The server sent its whole reply at once, and Roundtrip needs a stream. Turn streaming on there, or at its gateway.",
  );
}

function jsonOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trimStart().startsWith("<") ? "" : text.trim();
  }
}
