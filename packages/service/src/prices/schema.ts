import { z } from "zod";
import { figure, wholeNumber } from "../config/fields";
import { limits } from "../limits";

/** The ledger counts in millionths of a rate. */
export const rateDecimals = 6;

function rate(subject: string): z.ZodNumber {
  const price = `The price of ${subject}`;
  return z
    .number(`${price} must be a number from 0 to ${figure(limits.usdPerMillionTokensMax)} dollars per million tokens.`)
    .min(0, { abort: true })
    .max(limits.usdPerMillionTokensMax, { abort: true })
    .refine(
      // Fifteen digits leave out the noise of a computed figure, such as 0.30000000000000004.
      (usd) => Number(usd.toFixed(rateDecimals)) === Number(usd.toPrecision(15)),
      `${price} can have at most ${rateDecimals} decimals. It is in dollars per million tokens, not per token.`,
    );
}

function rates(
  where: string,
): z.ZodObject<
  Record<"input" | "output", z.ZodNumber> & Record<"cacheRead" | "cacheWrite", z.ZodOptional<z.ZodNumber>>
> {
  return z.object({
    input: rate(`input${where}`),
    output: rate(`output${where}`),
    cacheRead: rate(`cache reads${where}`).optional(),
    cacheWrite: rate(`cache writes${where}`).optional(),
  });
}

const LongPrompt = rates(" in long prompts").extend({
  aboveTokens: wholeNumber("The size from which a prompt is long", limits.modelTokensMax),
});

/** A price as an admin gives it, in dollars per million tokens. */
export const PriceEntry = rates("").extend({ longPrompt: LongPrompt.optional() });
export type PriceEntry = z.output<typeof PriceEntry>;

/** For the API, where a misspelt rate would silently be left to its default. The config file has a check of its own. */
export const StrictPriceEntry = PriceEntry.extend({ longPrompt: LongPrompt.strict().optional() }).strict();
