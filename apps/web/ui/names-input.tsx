"use client";

import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { Badge } from "./badge";
import { Input } from "./field";
import { matching, type Suggestion, Suggestions } from "./suggestions";

export interface PickerProps {
  value: string[];
  onChange(names: string[]): void;
  /** Shown while there are no names. */
  placeholder?: string;
  /** Needed outside a Field. */
  "aria-label"?: string;
}

interface NamesInputProps extends PickerProps {
  suggestions?: Suggestion[];
  /** Marks a chip that is not among the suggestions, since it may be a slip. */
  unknownNote?: string;
}

/** A list of names as chips. The one being typed is already the last of `value`, so that saving never drops it. */
export function NamesInput(props: NamesInputProps): ReactNode {
  const { value, onChange, placeholder, suggestions, unknownNote } = props;
  const listId = useId();
  const [isSuggesting, setSuggesting] = useState(false);
  const [activeIndex, setActiveIndex] = useState(-1);
  const input = useRef<HTMLInputElement>(null);
  const [lastTyped, setLastTyped] = useState("");
  const typed = value.at(-1) === lastTyped ? lastTyped : "";
  const chips = typed ? value.slice(0, -1) : value;
  const unused = isSuggesting ? suggestions?.filter(({ name }) => !chips.includes(name)) : undefined;
  const options = matching(unused ?? [], typed);
  const isUnknown = (chip: string): boolean =>
    suggestions?.every(({ name }) => name.toLowerCase() !== chip.toLowerCase()) ?? false;

  function update(names: string[], text: string): void {
    setSuggesting(text !== "");
    setActiveIndex(-1);
    setLastTyped(text);
    onChange(text ? [...names, text] : names);
  }

  function add(name: string): void {
    update([...new Set([...chips, name.trim()])].filter(Boolean), "");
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
    const chosen = options[activeIndex]?.name ?? typed;
    if ((event.key === "Enter" && chosen) || event.key === ",") {
      event.preventDefault();
      add(chosen);
    }
    if (suggestions && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      event.preventDefault();
      setSuggesting(true);
      const next = activeIndex + (event.key === "ArrowDown" ? 1 : -1);
      setActiveIndex(next < 0 ? options.length - 1 : next % Math.max(1, options.length));
    }
  }

  const combobox = suggestions && {
    role: "combobox",
    "aria-expanded": options.length > 0,
    "aria-controls": options.length > 0 ? listId : undefined,
    "aria-activedescendant": options[activeIndex] && `${listId}-${activeIndex}`,
  };
  return (
    <Suggestions
      id={listId}
      options={options}
      activeIndex={activeIndex}
      onPick={add}
      onDismiss={() => setSuggesting(false)}
    >
      <div className="flex min-h-8 flex-wrap items-center gap-1 rounded-md border border-control p-1 outline-accent -outline-offset-1 has-[input:focus]:outline-2">
        {chips.map((name) => (
          <Badge
            key={name}
            {...(isUnknown(name) && { tone: "waiting", title: unknownNote })}
            className="h-5.5 max-w-full gap-0.5 pr-0.5"
          >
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
          {...combobox}
          aria-label={props["aria-label"]}
          onClick={() => setSuggesting(true)}
          onBlur={() => setSuggesting(false)}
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
    </Suggestions>
  );
}
