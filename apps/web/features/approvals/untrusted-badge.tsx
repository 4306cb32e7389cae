import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";

/** Marks a call whose result brought untrusted content into the thread. */
export function UntrustedBadge(): ReactNode {
  return (
    <Badge tone="waiting">
      <ShieldAlert aria-hidden />
      <span className="@max-md:sr-only">Untrusted</span>
    </Badge>
  );
}
