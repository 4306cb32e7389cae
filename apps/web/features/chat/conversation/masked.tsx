import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";

export function Masked({ count }: { count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <p className="flex items-center gap-1.5 text-meta text-text-3">
      <EyeOff aria-hidden className="size-3 shrink-0" />
      {count === 1 ? "A secret was masked" : `${count} secrets were masked`} before this reached the model.
    </p>
  );
}
