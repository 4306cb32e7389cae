import { readAmount } from "@roundtrip/harness/views";
import type { Outputs } from "@/ui/trpc";

export type PriceList = Outputs["prices"]["list"];
export type ModelPrice = PriceList["models"][number];
type PriceEntry = NonNullable<ModelPrice["override"]>;
type Rates = Omit<PriceEntry, "longPrompt">;

export const rateKinds = [
  { kind: "input", label: "Input" },
  { kind: "output", label: "Output" },
  { kind: "cacheRead", label: "Cache read" },
  { kind: "cacheWrite", label: "Cache write" },
] as const;

type TypedRates = Record<keyof Rates, string>;

/** The price form's fields, as typed. */
export interface PriceDraft {
  isFree: boolean;
  usual: TypedRates;
  hasTier: boolean;
  aboveTokens: string;
  long: TypedRates;
}

/** By field, such as `long.input`. */
export type Problems = Partial<Record<"aboveTokens" | `${"usual" | "long"}.${keyof Rates}`, string>>;

export function draftOf(price: PriceEntry | null): PriceDraft {
  const tier = price?.longPrompt;
  return {
    isFree: price !== null && !tier && rateKinds.every(({ kind }) => !price[kind]),
    usual: typedRates(price),
    hasTier: tier !== undefined,
    aboveTokens: `${tier?.aboveTokens ?? ""}`,
    long: typedRates(tier),
  };
}

function typedRates(rates: Rates | null | undefined): TypedRates {
  const typed = (kind: keyof Rates): string => `${rates?.[kind] ?? ""}`;
  return {
    input: typed("input"),
    output: typed("output"),
    cacheRead: typed("cacheRead"),
    cacheWrite: typed("cacheWrite"),
  };
}

export function readDraft(draft: PriceDraft): { price: PriceEntry } | { problems: Problems } {
  if (draft.isFree) return { price: { input: 0, output: 0 } };
  const problems: Problems = {};
  function read(field: keyof Problems, text: string): number {
    const result = readAmount(text, field === "aboveTokens" ? "tokens" : "usd");
    if ("amount" in result) return result.amount;
    problems[field] = text.trim() ? result.problem : "Enter a number.";
    return 0;
  }
  function readRates(tier: "usual" | "long"): Rates {
    const rate = (kind: keyof Rates): number => read(`${tier}.${kind}`, draft[tier][kind]);
    const rates: Rates = { input: rate("input"), output: rate("output") };
    for (const kind of ["cacheRead", "cacheWrite"] as const) if (draft[tier][kind].trim()) rates[kind] = rate(kind);
    return rates;
  }
  const price: PriceEntry = readRates("usual");
  if (draft.hasTier) price.longPrompt = { aboveTokens: read("aboveTokens", draft.aboveTokens), ...readRates("long") };
  return Object.keys(problems).length > 0 ? { problems } : { price };
}

/** Rates that are allowed, but are more likely left over from the price that the form began with. */
export function doubtsAbout({ longPrompt, ...usual }: PriceEntry): string[] {
  const writesCheaply = (rates?: Rates): boolean => !!rates && (rates.cacheWrite ?? rates.input) < rates.input;
  const isLongCheaper = !!longPrompt && (longPrompt.input < usual.input || longPrompt.output < usual.output);
  return [
    ...([usual, longPrompt].some(writesCheaply)
      ? ["A cache write costs less than input here. It usually costs more."]
      : []),
    ...(isLongCheaper ? ["Long prompts cost less than short ones here. They usually cost more."] : []),
  ];
}
