import { useQuery } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { limits } from "@/features/chat/limits";
import { formatCount } from "@/ui/format";
import { useTRPC } from "@/ui/trpc";

/** Without it, a file that someone has just uploaded would seem to be lost. */
export function HiddenFiles({ threadId }: { threadId: string }): ReactNode {
  const listing = useTRPC().files.list.queryOptions({ threadId, limit: limits.filesListedMax });
  const hidden = useQuery(listing).data?.hidden;
  if (!hidden) return null;
  return (
    <p className="flex shrink-0 items-center gap-2 border-t px-4 py-2.5 text-meta text-text-2">
      <EyeOff aria-hidden className="size-3.5 shrink-0" />
      The rules hide {formatCount(hidden, "file")} here from you and your agent.
    </p>
  );
}
