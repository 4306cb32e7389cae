"use client";

import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { limits } from "./limits";

export interface Suggestion {
  name: string;
  note?: string;
}

/** The first few that hold `text`, with those that start with it on top. */
export function matching(suggestions: Suggestion[], text: string): Suggestion[] {
  const sought = text.trim().toLowerCase();
  const starts = ({ name }: Suggestion): number => Number(name.toLowerCase().startsWith(sought));
  const found = suggestions.filter(({ name }) => name.toLowerCase().includes(sought));
  // With nothing left to complete, the list would only cover the button below.
  if (found.length === 1 && found[0]?.name === text) return [];
  return found.sort((a, b) => starts(b) - starts(a)).slice(0, limits.suggestionsMax);
}

interface SuggestionsProps {
  /** Of the list. An option's is this, a hyphen and its index. */
  id: string;
  options: Suggestion[];
  activeIndex: number;
  onPick(name: string): void;
  onDismiss(): void;
  /** The control that the list hangs from, which keeps the focus. */
  children: ReactNode;
}

export function Suggestions({ id, options, activeIndex, onPick, onDismiss, children }: SuggestionsProps): ReactNode {
  const prevent = (event: { preventDefault(): void }): void => event.preventDefault();
  return (
    <Popover.Root open={options.length > 0} onOpenChange={onDismiss}>
      <Popover.Anchor asChild>{children}</Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          id={id}
          role="listbox"
          aria-label="Suggestions"
          align="start"
          sideOffset={4}
          className="z-50 w-[min(18rem,var(--radix-popover-trigger-width))] rounded-lg border bg-bg p-1 shadow-lg data-[state=closed]:hidden"
          onOpenAutoFocus={prevent}
          onCloseAutoFocus={prevent}
          onInteractOutside={prevent}
          onMouseDown={prevent}
        >
          {options.map(({ name, note }, index) => (
            <button
              key={name}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === activeIndex}
              className="flex w-full items-baseline justify-between gap-3 rounded-md px-2 py-1.5 hover:bg-selected aria-selected:bg-selected"
              onClick={() => onPick(name)}
            >
              <span className="truncate">{name}</span>
              {note && <span className="shrink-0 text-meta text-text-3">{note}</span>}
            </button>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
