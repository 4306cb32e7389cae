import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Kbd({ className, ...props }: ComponentProps<"kbd">): ReactNode {
  return (
    <kbd
      className={cn("rounded-sm border border-current/25 px-1 font-normal font-sans text-axis", className)}
      {...props}
    />
  );
}
