import type { Unit } from "../journal/values";

/** In dollars or tokens, as in a config file. */
export type TypedAmount = { amount: number } | { problem: string };

const labels: Record<Unit, RegExp> = { usd: /^(us\$|\$|usd) ?| ?(\$|usd|dollars?)$/, tokens: / ?tokens?$/ };
const figure = /^(?=\.?\d)([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d+))? ?([kmb]?)$/;
const powers: Record<string, number> = { k: 3, m: 6, b: 9 };
const examples: Record<Unit, string> = {
  usd: "dollars, such as 5, 0.50 or 1,200",
  tokens: "tokens, such as 500,000 or 5M",
};

/** Reads an amount as people write it. What could mean two amounts, such as 1,5 or 1.500, is refused. */
export function readAmount(typed: string, unit: Unit): TypedAmount {
  // Only full-width forms are folded: NFKC would also turn 5² into 52.
  const narrow = typed.replace(/[！-～\s]/g, (character) => character.normalize("NFKC"));
  const text = narrow.trim().toLowerCase().replace(labels[unit], "");
  const [match, whole = "", fraction = "", suffix = ""] = figure.exec(text) ?? [];
  if (match === undefined) return { problem: whyUnreadable(text, unit) };
  if (/^[1-9]\d{0,2}\.\d\d0$/.test(text)) {
    return { problem: `${text} could mean ${whole},${fraction} or ${Number(text)}. Write one of those.` };
  }
  const power = powers[suffix] ?? 0;
  const decimals = fraction.replace(/0+$/, "").length - power;
  if (unit === "tokens" && decimals > 0) return { problem: "Enter a whole number of tokens." };
  if (decimals > 6) return { problem: "Dollars can have at most six decimals." };
  const amount = Number(`0${whole.replaceAll(",", "")}.${fraction}e${power}`);
  return amount <= Number.MAX_SAFE_INTEGER ? { amount } : { problem: "That amount is too large." };
}

function whyUnreadable(text: string, unit: Unit): string {
  if (/^[-−–]/.test(text)) return "The amount cannot be negative.";
  if (/^[\d.]*,[\d.,]*$/.test(text)) return "Use commas only between thousands, and a point for decimals.";
  return `Enter a number of ${examples[unit]}.`;
}
