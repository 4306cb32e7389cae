import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

/**
 * Calls `act` on `key` with Ctrl or ⌘. An open dialog may hold unsaved text, so then only the shortcut that opened it
 * works, which says so with `isOpen`.
 */
export function useShortcut(key: string, act: () => void, { shift = false, isOpen = false } = {}): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Some layouts need Shift for the slash.
    const isShiftRight = key === "/" || event.shiftKey === shift;
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !isShiftRight || keyOf(event) !== key) return;
    event.preventDefault();
    if (isOpen || !document.querySelector("[role=dialog], [role=alertdialog]")) act();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}

/** On a layout without Latin letters, a key goes by its place. */
function keyOf({ key = "", code = "" }: KeyboardEvent): string {
  return (/^\P{ASCII}$/u.test(key) ? code.replace("Key", "") : key).toLowerCase();
}

const never = () => () => {};

export function useModifierName(): string {
  return useSyncExternalStore(
    never,
    () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl"),
    () => "Ctrl",
  );
}
