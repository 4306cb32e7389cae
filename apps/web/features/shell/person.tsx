"use client";

import type { Person } from "@roundtrip/service";
import { createContext, type ReactNode, use, useLayoutEffect } from "react";

const SignedIn = createContext<Person | null>(null);

const holderKey = "roundtrip.person";
let pageHolder: string | undefined;

/** A sign-in can end without Sign out. What its person left in the tab, such as drafts, must not pass to the next. */
function claimTab(personId: string): void {
  try {
    if (sessionStorage.getItem(holderKey) !== personId) sessionStorage.clear();
    sessionStorage.setItem(holderKey, personId);
  } catch {
    // Storage is turned off, and so holds nothing.
  }
  pageHolder ??= personId;
  if (pageHolder !== personId) window.location.reload();
}

export function PersonProvider({ person, children }: { person: Person; children: ReactNode }): ReactNode {
  useLayoutEffect(() => claimTab(person.id), [person.id]);
  return <SignedIn value={person}>{children}</SignedIn>;
}

/** Who is signed in. It decides only what to show: the server checks every call for itself. */
export function usePerson(): Person {
  const person = use(SignedIn);
  if (!person) throw new Error("usePerson was called outside the signed-in layout.");
  return person;
}
