import { useState } from "react";

/** The first name, held on to so that one added above it does not swap the form under someone's hands. */
export function useDefaultChoice(names: string[]): string | undefined {
  const [held, setHeld] = useState(names[0]);
  const current = names.find((name) => name === held) ?? names[0];
  if (current !== held) setHeld(current);
  return current;
}
