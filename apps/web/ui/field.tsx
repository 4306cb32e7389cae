"use client";

import { ChevronDown, CircleAlert } from "lucide-react";
import { type ComponentProps, createContext, type KeyboardEvent, type ReactNode, use, useId } from "react";
import { cn } from "./cn";

/** What ties a control to the label and note of the Field around it. */
const Wiring = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

// Below 16 px, phones zoom in on the focused control.
const control = cn(
  "w-full min-w-0 rounded-md border border-control bg-bg px-2.5 text-table text-text placeholder:text-text-3 pointer-coarse:text-base",
  "focus-visible:-outline-offset-1 disabled:border-line disabled:bg-subtle disabled:text-text-2",
  "aria-invalid:border-wrong aria-invalid:outline-wrong",
);

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <div className="flex items-baseline gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-meta text-text-3">Optional</span>}
      </div>
      <Wiring value={{ id, "aria-describedby": noteId, "aria-invalid": error ? true : undefined }}>{children}</Wiring>
      {error ? (
        <p id={noteId} role="alert" className="flex gap-1.5 text-meta text-wrong">
          <CircleAlert aria-hidden className="mt-0.5 size-3 shrink-0" />
          {error}
        </p>
      ) : (
        hint && (
          <p id={noteId} className="text-meta text-text-3">
            {hint}
          </p>
        )
      )}
    </div>
  );
}

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...use(Wiring)} className={cn(control, "h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea {...use(Wiring)} onKeyDown={submitOnShortcut} className={cn(control, "py-2", className)} {...props} />
  );
}

/** Through the button, so that a form which cannot be saved yet is not. */
function submitOnShortcut(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.currentTarget.form?.querySelector<HTMLButtonElement>("button[type=submit]")?.click();
}

/** The browser's own select, which brings type-ahead and the phone's picker. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <div className={cn("relative h-8 min-w-0", className)}>
      <select {...use(Wiring)} className={cn(control, "h-full appearance-none truncate pr-8")} {...props} />
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute inset-y-0 right-2.5 my-auto size-3.5 text-text-3"
      />
    </div>
  );
}
