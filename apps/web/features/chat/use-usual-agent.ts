const key = "roundtrip.agent";

/** The agent that was last picked in this browser. */
export function usualAgent(): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function keepUsualAgent(name: string): void {
  try {
    localStorage.setItem(key, name);
  } catch {
    // Storage is full or blocked, and the choice holds for this thread all the same.
  }
}
