import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";

/** Marks a call whose result brought untrusted content into the thread. */
export function UntrustedBadge({ source }: { source?: string }): ReactNode {
  return (
    <Badge tone="waiting" title={source && `From ${source}`}>
      <ShieldAlert aria-hidden />
      <span className="@max-md:sr-only">Untrusted</span>
    </Badge>
  );
}
