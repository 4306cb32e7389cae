import { Plus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Button } from "@/ui/button";
import { CodeInput } from "@/ui/form-parts";
import { matching, type Suggestion, Suggestions } from "@/ui/suggestions";

/** The label is for the eye. Each control in the row has a name of its own. */
export function Row({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-x-2 sm:grid-cols-[4.5rem_minmax(0,1fr)]">
      <span aria-hidden className="py-1 text-text-2 sm:py-1.5">
        {label}
      </span>
      <div className="flex min-w-0 flex-col justify-center gap-1.5">{children}</div>
    </div>
  );
}

export function AddButton({ onClick, children }: { onClick(): void; children: ReactNode }): ReactNode {
  return (
    <Button variant="ghost" size="sm" className="-mx-1 px-1 font-normal" onClick={onClick}>
      <Plus />
      {children}
    </Button>
  );
}

interface SuggestInputProps {
  label: string;
  placeholder: string;
  suggestions: Suggestion[];
  value: string;
  onChange(value: string): void;
}

/** One name, chosen or typed. */
export function SuggestInput({ label, placeholder, suggestions, value, onChange }: SuggestInputProps): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [activeIndex, setActiveIndex] = useState(-1);
  const isChosen = suggestions.some(({ name }) => name === value);
  const options = isOpen ? matching(suggestions, isChosen ? "" : value) : [];

  function update(text: string, staysOpen: boolean): void {
    setOpen(staysOpen && !suggestions.some(({ name }) => name === text));
    setActiveIndex(-1);
    onChange(text);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (step === undefined && !(event.key === "Enter" && options.length > 0)) return;
    event.preventDefault();
    if (step === undefined) update(options[activeIndex]?.name ?? value, false);
    else if (options.length === 0) setOpen(true);
    else setActiveIndex((activeIndex + step) % options.length);
  }

  return (
    <Suggestions
      id={id}
      options={options}
      activeIndex={activeIndex}
      onPick={(name) => update(name, false)}
      onDismiss={() => setOpen(false)}
    >
      <CodeInput
        role="combobox"
        aria-label={label}
        aria-expanded={options.length > 0}
        aria-controls={options.length > 0 ? id : undefined}
        aria-activedescendant={options[activeIndex] && `${id}-${activeIndex}`}
        placeholder={placeholder}
        className="placeholder:font-sans"
        value={value}
        onChange={({ target }) => update(target.value, true)}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
    </Suggestions>
  );
}
