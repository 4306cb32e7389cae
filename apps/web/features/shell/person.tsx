"use client";

import type { Person } from "@roundtrip/service";
import { createContext, type ReactNode, use } from "react";

const SignedIn = createContext<Person | null>(null);

export function PersonProvider({ person, children }: { person: Person; children: ReactNode }): ReactNode {
  return <SignedIn value={person}>{children}</SignedIn>;
}

/** Who is signed in. It decides only what to show: the server checks every call for itself. */
export function usePerson(): Person {
  const person = use(SignedIn);
  if (!person) throw new Error("usePerson was called outside the signed-in layout.");
  return person;
}
