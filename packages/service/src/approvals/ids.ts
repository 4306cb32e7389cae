import { limits } from "../limits";

/** One value among a call's arguments. Its name is dotted, and the items of a list share the list's. */
export interface Leaf {
  name: string;
  value: string | number;
}

const idWord = /(^|_)(id|uuid|number|no|ref|reference|key|sku|email|order|invoice|ticket|customer|account|user)s?$/;
const quantity = /^[-+]?\d+[.,]\d+$|^\d{4}-\d\d-\d\d(T|$)/;
const quantityWord = /(^|_)(amount|total|price|quantity|count|limit|cents)$/;

export function leavesOf(input: Record<string, unknown>): Leaf[] {
  const leaves: Leaf[] = [];
  // A queue, because arguments can nest deeper than the stack.
  const queue = Object.entries(input);
  for (const [name, value] of queue) {
    if (typeof value === "string" || typeof value === "number") leaves.push({ name, value });
    else if (Array.isArray(value)) for (const item of value) queue.push([name, item]);
    else for (const [key, item] of Object.entries(value ?? {})) queue.push([`${name}.${key}`, item]);
  }
  return leaves;
}

/**
 * The arguments that say which thing a call is about. Schemas do not mark them, so this goes by the names in the
 * tool's address, by names such as `order_id`, and by values such as `ch_7702` or an email address.
 */
export function idsOf(input: Record<string, unknown>, inAddress: readonly string[]): Leaf[] {
  const ids = leavesOf(input).filter(({ name, value }) => {
    const text = spellingOf(value);
    if (text === "" || text.length > limits.relatedIdCharsMax) return false;
    const words = name
      .replace(/([a-z])([A-Z])/g, "$1_$2")
      .replace(/[.-]/g, "_")
      .toLowerCase();
    if (inAddress.includes(name) || idWord.test(words)) return true;
    if (typeof value === "number" || quantityWord.test(words) || quantity.test(text)) return false;
    return /[\d@]/.test(text) && !/\s/.test(text);
  });
  return ids.slice(0, limits.relatedIdsMax);
}

/** `4821` and `"4821"` are one order, and so are `ab-1` and `AB-1`. */
export function spellingOf(value: Leaf["value"]): string {
  return String(value).trim().toLowerCase();
}
