import { useState } from "react";
import { usePerson } from "@/features/shell/person";

/** The agent that this person last picked in this browser. With storage turned off there is none. */
export function useUsualAgent(): [name: string | null, keep: (name: string) => void] {
  const key = `roundtrip.agent.${usePerson().id}`;
  const [name] = useState(() => {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  });
  function keep(picked: string): void {
    try {
      localStorage.setItem(key, picked);
    } catch {
      // The pick holds for this thread all the same.
    }
  }
  return [name, keep];
}
