import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { IconButton } from "./button";

interface PaneHeaderProps {
  title: string;
  /** The list that this pane belongs to. */
  list: "agents" | "approvals" | "connectors" | "folders" | "schedules";
  children?: ReactNode;
}

/** Heads the detail pane. On a phone, where that pane covers the list, it also leads back. */
export function PaneHeader({ title, list, children }: PaneHeaderProps): ReactNode {
  return (
    <header className="box-content h-12 shrink-0 border-b">
      <div className="mx-auto flex h-full max-w-reading items-center gap-2 px-4">
        <IconButton asChild label={`All ${list}`} className="-ml-2 md:hidden">
          <Link href={`/${list}`}>
            <ChevronLeft />
          </Link>
        </IconButton>
        <h2 className="truncate font-semibold text-heading">{title}</h2>
        {children}
      </div>
    </header>
  );
}
