import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";

/** Decorative: put it beside words that say what is happening. */
export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle aria-hidden className={cn("size-3.5 shrink-0 motion-safe:animate-spin", className)} />;
}
