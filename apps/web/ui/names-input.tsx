"use client";

import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { Badge } from "./badge";
import { Input } from "./field";

interface NamesInputProps {
  value: string[];
  onChange(names: string[]): void;
  /** Shown while there are no names. */
  placeholder: string;
}

/** A list of names as chips. The one being typed is already the last of `value`, so that saving never drops it. */
export function NamesInput({ value, onChange, placeholder }: NamesInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [lastTyped, setLastTyped] = useState("");
  const typed = value.at(-1) === lastTyped ? lastTyped : "";
  const chips = typed ? value.slice(0, -1) : value;

  function update(names: string[], text: string): void {
    setLastTyped(text);
    onChange(text ? [...names, text] : names);
  }

  function remove(name: string): void {
    update(
      chips.filter((chip) => chip !== name),
      typed,
    );
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Backspace" && !typed && !event.repeat) update(chips.slice(0, -1), "");
    if ((event.key === "Enter" && typed) || event.key === ",") {
      event.preventDefault();
      update([...new Set([...chips, typed.trim()])].filter(Boolean), "");
    }
  }

  return (
    <div className="flex min-h-8 flex-wrap items-center gap-1 rounded-md border border-control p-1 outline-accent -outline-offset-1 has-[input:focus]:outline-2">
      {chips.map((name) => (
        <Badge key={name} className="h-5.5 max-w-full gap-0.5 pr-0.5">
          <span className="truncate">{name}</span>
          <button
            type="button"
            aria-label={`Remove ${name}`}
            className="rounded-sm p-0.5 hover:text-text"
            onClick={() => remove(name)}
          >
            <X />
          </button>
        </Badge>
      ))}
      <Input
        ref={input}
        value={typed}
        placeholder={chips.length === 0 ? placeholder : undefined}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        className="h-5.5 w-24 flex-1 border-0 px-1.5 outline-none"
        onChange={(event) => update(chips, event.target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
