import { type RefObject, useEffect, useRef } from "react";

/** An answered question loses its buttons. This keeps the keyboard's place, so that Tab goes on to the next question. */
export function useKeptFocus(isOpen: boolean, wasAnsweredHere: boolean): RefObject<HTMLElement | null> {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isOpen || !wasAnsweredHere || document.activeElement !== document.body) return;
    element.current?.focus({ preventScroll: true });
  }, [isOpen, wasAnsweredHere]);
  return element;
}
