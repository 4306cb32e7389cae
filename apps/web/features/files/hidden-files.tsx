import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "@/ui/format";

/** Without it, a file that someone has just uploaded would seem to be lost. */
export function HiddenFiles({ count }: { count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <p className="flex shrink-0 items-center gap-2 border-t px-4 py-2.5 text-meta text-text-2">
      <EyeOff aria-hidden className="size-3.5 shrink-0" />
      The rules hide {formatCount(count, "file")} here from you and your agent.
    </p>
  );
}
