import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "./cn";

interface ListLinkProps {
  href: string;
  name: string;
  isCurrent: boolean;
  /** The address names the current row. Otherwise it is only a default, which a narrow screen does not show. */
  isChosen: boolean;
  mark: ReactNode;
  aside: string;
  detail: string;
}

/** A row of the list beside a detail pane. */
export function ListLink({ href, name, isCurrent, isChosen, mark, aside, detail }: ListLinkProps): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={isCurrent ? "page" : undefined}
      className={cn(
        "flex flex-col gap-0.5 rounded-md p-2 hover:bg-selected/60",
        isChosen ? "aria-[current]:bg-selected" : "md:aria-[current]:bg-selected",
      )}
    >
      <span className="flex items-center gap-2">
        <span className="flex-1 truncate font-medium">{name}</span>
        {mark}
        <span className="text-meta text-text-3 tabular-nums">{aside}</span>
      </span>
      <span className="truncate text-meta text-text-3">{detail}</span>
    </Link>
  );
}
