import { distance } from "fastest-levenshtein";

/** Adds "Did you mean…?" to `message` if one of the choices is a slip of the hand away from what was given. */
export function withSuggestion(message: string, given: string, choices: readonly string[]): string {
  const [nearest] = choices
    .map((choice) => ({ choice, edits: distance(given.toLowerCase(), choice.toLowerCase()) }))
    .filter(({ choice, edits }) => edits <= Math.max(2, choice.length / 4))
    .sort((a, b) => a.edits - b.edits);
  return nearest ? `${message} Did you mean "${nearest.choice}"?` : message;
}
