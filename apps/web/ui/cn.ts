import { type ClassValue, clsx } from "clsx";
import { extendTailwindMerge } from "tailwind-merge";

// Unnamed, a size such as `text-meta` would pass for a colour and displace `text-text-3`.
const merge = extendTailwindMerge({
  extend: { theme: { text: ["axis", "meta", "table", "heading", "reading", "title"], container: ["reading"] } },
});

/** Joins class names. Where two set the same property, the later one wins. */
export function cn(...classes: ClassValue[]): string {
  return merge(clsx(classes));
}
