"use client";

import { ChevronDown } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { WaitingBadge } from "@/features/approvals/waiting-badge";
import { AppealsBadge } from "@/features/top-ups/appeals-badge";
import { cn } from "@/ui/cn";
import { Logo } from "@/ui/logo";
import { Menu, MenuContent, MenuItem, MenuTrigger } from "@/ui/menu";
import { AccountMenu } from "./account-menu";
import { Palette } from "./palette";
import { usePerson } from "./person";

interface Section {
  label: string;
  href: string;
  paths: RegExp;
  badge?: ReactNode;
  /** A phone has room for few. The rest are under More. */
  fitsPhone?: boolean;
  isForAdmins?: boolean;
}

const sections: Section[] = [
  { label: "Chat", href: "/", paths: /^\/($|threads\/)/, fitsPhone: true },
  { label: "Runs", href: "/runs", paths: /^\/runs/, fitsPhone: true },
  { label: "Folders", href: "/folders", paths: /^\/folders/ },
  { label: "Schedules", href: "/schedules", paths: /^\/schedules/ },
  { label: "Approvals", href: "/approvals", paths: /^\/approvals/, fitsPhone: true, badge: <WaitingBadge /> },
  { label: "Usage", href: "/usage", paths: /^\/usage/ },
  { label: "Agents", href: "/agents", paths: /^\/agents/ },
  { label: "Admin", href: "/admin/people", paths: /^\/admin/, isForAdmins: true, badge: <AppealsBadge /> },
];

const tab =
  "relative flex items-center gap-1.5 rounded-md px-2 py-1 text-text-2 sm:px-2.5 hover:text-text aria-[current]:bg-selected aria-[current]:font-medium aria-[current]:text-text";

export function TopBar(): ReactNode {
  const pathname = usePathname();
  const isAdmin = usePerson().role === "admin";
  const shown = sections.filter(({ isForAdmins }) => isAdmin || !isForAdmins);
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 border-b px-1.5 sm:gap-2 sm:pr-2.5 sm:pl-4">
      <a
        href="#main"
        className="fixed top-2 left-2 z-50 rounded-md bg-accent px-2.5 py-1 text-on-accent not-focus:sr-only"
      >
        Skip to content
      </a>
      <Link
        href="/"
        prefetch={false}
        className="mr-3 flex items-center gap-2 rounded-sm font-semibold text-heading max-sm:hidden"
      >
        <Logo />
        <span className="max-lg:sr-only">Roundtrip</span>
      </Link>
      <nav aria-label="Main" className="-my-1 mr-auto flex min-w-0 gap-0.5 overflow-x-auto p-1">
        {shown.map(({ label, href, paths, badge, fitsPhone }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={paths.test(pathname) ? "page" : undefined}
            className={cn(tab, !fitsPhone && "max-md:hidden")}
          >
            {label}
            {badge}
          </Link>
        ))}
        <More sections={shown.filter(({ fitsPhone }) => !fitsPhone)} pathname={pathname} />
      </nav>
      <Palette />
      <AccountMenu />
    </header>
  );
}

function More({ sections, pathname }: { sections: Section[]; pathname: string }): ReactNode {
  const current = sections.find(({ paths }) => paths.test(pathname));
  return (
    <Menu>
      <MenuTrigger>
        <button type="button" aria-current={current && "page"} className={cn(tab, "min-w-0 gap-1 md:hidden")}>
          <span className="truncate">{current?.label ?? "More"}</span>
          {sections.find(({ badge }) => badge)?.badge}
          <ChevronDown aria-hidden className="size-3.5 shrink-0 max-[23rem]:hidden" />
        </button>
      </MenuTrigger>
      <MenuContent>
        {sections.map(({ label, href, badge }) => (
          <MenuItem key={href} asChild>
            <Link
              href={href}
              prefetch={false}
              aria-current={href === current?.href ? "page" : undefined}
              className="aria-[current]:font-semibold"
            >
              {label}
              {badge}
            </Link>
          </MenuItem>
        ))}
      </MenuContent>
    </Menu>
  );
}
