"use client";

import { Lock } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { AppealsBadge } from "@/features/top-ups/appeals-badge";
import { EmptyState } from "@/ui/states";
import { adminSections } from "./sections";

const budgetsPath: string = "/admin/budgets";

export function AdminShell({ children }: { children: ReactNode }): ReactNode {
  const pathname = usePathname();
  if (usePerson().role !== "admin") {
    const description = "Ask one if you need a permission, a connector or a change to your groups.";
    return <EmptyState icon={Lock} title="This page is for admins" description={description} className="flex-1" />;
  }
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <nav aria-label="Admin" className="flex h-11 shrink-0 gap-5 overflow-x-auto border-b px-4">
        {adminSections.map(({ label, href }) => (
          <Link
            key={href}
            href={href}
            ref={pathname.startsWith(href) ? reveal : undefined}
            aria-current={pathname.startsWith(href) ? "page" : undefined}
            className="flex items-center gap-1.5 whitespace-nowrap border-transparent border-y-2 text-text-2 -outline-offset-2 hover:text-text aria-[current]:border-b-accent aria-[current]:font-medium aria-[current]:text-text"
          >
            {label}
            {href === budgetsPath && <AppealsBadge />}
          </Link>
        ))}
      </nav>
      <div className="flex min-h-0 flex-1">{children}</div>
    </div>
  );
}

/** On a narrow screen the tabs scroll, and the current one may start out of sight. */
function reveal(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: "nearest", inline: "center" });
}
