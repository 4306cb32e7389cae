import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";

const steps = ["Admin", "Model", "Budgets"] as const;

export function Steps({ current }: { current: (typeof steps)[number] }): ReactNode {
  return (
    <ol aria-label="Set-up steps" className="flex gap-4 text-meta">
      {steps.map((step, index) => (
        <li
          key={step}
          aria-current={step === current ? "step" : undefined}
          className={cn("flex items-center gap-1.5", step === current ? "font-medium" : "text-text-3")}
        >
          <span
            className={cn(
              "grid size-4.5 place-items-center rounded-full text-axis",
              step === current ? "bg-accent text-on-accent" : "border border-control",
            )}
          >
            {index < steps.indexOf(current) ? <Check aria-label="Done" className="size-2.5" /> : index + 1}
          </span>
          {step}
        </li>
      ))}
    </ol>
  );
}
