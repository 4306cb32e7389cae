import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Input } from "./field";

interface SectionProps {
  title: string;
  hint: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, action, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2.5">
      <div className="flex items-end justify-between gap-3">
        <div className="min-w-0">
          <h3 className="font-medium">{title}</h3>
          <p className="text-meta text-text-3">{hint}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** For names, addresses and paths, which no browser should correct or complete. */
export function CodeInput({ className, ...props }: ComponentProps<typeof Input>): ReactNode {
  return (
    <Input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      className={cn("font-mono", className)}
      {...props}
    />
  );
}

interface CheckboxProps {
  checked: boolean;
  onChange(checked: boolean): void;
  label: string;
  hint?: string;
  className?: string;
}

export function Checkbox({ checked, onChange, label, hint, className }: CheckboxProps): ReactNode {
  return (
    <label className={cn("flex cursor-pointer gap-2", className)}>
      <input
        type="checkbox"
        className="mt-0.75 size-3.5 shrink-0"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {label}
        {hint && <span className="block text-meta text-text-3">{hint}</span>}
      </span>
    </label>
  );
}

/** A problem, or else a warning, under what it is about. */
export function Remark({ problem, warning }: { problem?: string; warning?: string }): ReactNode {
  if (!problem && !warning) return null;
  const Icon = problem ? CircleAlert : TriangleAlert;
  return (
    <span
      role={problem ? "alert" : "status"}
      className={cn(
        "col-span-full flex w-full gap-1.5 text-meta wrap-anywhere",
        problem ? "text-wrong" : "text-waiting",
      )}
    >
      <Icon aria-hidden className="mt-0.5 size-3 shrink-0" />
      {problem || warning}
    </span>
  );
}
