import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";

import { demoModelLabel } from "./model-label";

export function DemoBadge({ className }: { className?: string }): ReactNode {
  return (
    <Badge className={className}>
      <ScrollText aria-hidden />
      {demoModelLabel}
    </Badge>
  );
}
