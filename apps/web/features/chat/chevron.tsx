import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";

export function Chevron({ isOpen }: { isOpen: boolean }): ReactNode {
  return (
    <ChevronRight
      aria-hidden
      className={cn("size-3.5 shrink-0 text-text-3 motion-safe:transition-transform", isOpen && "rotate-90")}
    />
  );
}
