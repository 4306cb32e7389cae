import { isDeepStrictEqual } from "node:util";
import { type Mask, prepareCall } from "@roundtrip/harness";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Service } from "../platform/service";
import { type ApprovalOfRun, askOf, toolOfCall } from "./lookup";

/**
 * The text of an approver's arguments, or undefined if they are the ones that were asked about. The gate judges them
 * again, but a slip is refused here, while the approval is still open to a second try.
 */
export async function editedInput(
  service: Service,
  approval: ApprovalOfRun,
  { input, mask }: { input: Record<string, unknown>; mask: Mask },
): Promise<string | undefined> {
  const ask = await askOf(service.db, approval);
  if (!ask) return undefined;
  // Before the comparison, to which two numbers that round alike are the same.
  const text = JSON.stringify(input, refusingRounded(ask.input));
  if (isDeepStrictEqual(input, JSON.parse(ask.input))) return undefined;
  if (ask.staged) {
    const advice = "Keep its changes, or deny them with a note that says what to do instead.";
    throw new ServiceError("invalid_input", `The command has run already, so it cannot be edited. ${advice}`);
  }

  if (text.length > limits.editedInputCharsMax) {
    const max = limits.editedInputCharsMax.toLocaleString("en");
    throw new ServiceError("too_large", `The arguments can have at most ${max} characters.`);
  }
  // Masking would change what runs, and not masking would show the secret to the model.
  if (mask(text).masked > 0) throw new ServiceError("invalid_input", "The arguments hold a secret. Take it out.");

  const tool = await toolOfCall(service, approval);
  const prepared = tool && (await prepareCall(tool, text));
  if (prepared && !prepared.ok) throw new ServiceError("invalid_input", prepared.problem);
  return text;
}

/** Such a number has been rounded on its way here, and might name another order than the one that was meant. */
function refusingRounded(askedText: string): (key: string, value: unknown) => unknown {
  const rounded = roundedIn(askedText);
  return (key, value) => {
    if (typeof value !== "number" || (Math.abs(value) <= Number.MAX_SAFE_INTEGER && !rounded.has(value))) return value;
    const advice = "Approve the call without an edit, or deny it with a note.";
    throw new ServiceError(
      "invalid_input",
      `The number in ${JSON.stringify(key)} is too long to edit exactly. ${advice}`,
    );
  };
}

/** What those numbers of a JSON text become that lose digits when it is parsed. */
function roundedIn(json: string): Set<number> {
  const withoutTexts = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  const numbers = withoutTexts.match(/-?\d[\d.e+-]*/gi) ?? [];
  return new Set(numbers.filter((number) => digitsOf(number) !== digitsOf(String(Number(number)))).map(Number));
}

/** `1.50` and `15e-1` have the same. */
function digitsOf(number: string): string {
  return /[1-9](\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ""))?.[0] ?? "";
}
