"use client";

import { Bot, Folder } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { WaitingBadge } from "@/features/approvals/waiting-badge";
import { AppealsBadge } from "@/features/top-ups/appeals-badge";
import { cn } from "@/ui/cn";
import { Logo } from "@/ui/logo";
import { AccountMenu } from "./account-menu";
import { Palette } from "./palette";
import { usePerson } from "./person";

const sections = [
  { label: "Chat", href: "/", paths: /^\/($|threads\/)/ },
  { label: "Runs", href: "/runs", paths: /^\/runs/ },
  { label: "Folders", href: "/folders", paths: /^\/folders/, PhoneIcon: Folder },
  // A phone has no room for it here, and has it in the account menu.
  { label: "Schedules", href: "/schedules", paths: /^\/schedules/, isWideOnly: true },
  { label: "Approvals", href: "/approvals", paths: /^\/approvals/, badge: <WaitingBadge /> },
  { label: "Usage", href: "/usage", paths: /^\/usage/ },
  { label: "Agents", href: "/agents", paths: /^\/agents/, PhoneIcon: Bot },
  { label: "Admin", href: "/admin/people", paths: /^\/admin/, isForAdmins: true, badge: <AppealsBadge /> },
];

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
      <nav
        aria-label="Main"
        className="-my-1 mr-auto flex min-w-0 gap-0.5 overflow-x-auto p-1 max-sm:gap-0 max-sm:text-meta"
      >
        {shown.map(({ label, href, paths, badge, PhoneIcon, isWideOnly }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={paths.test(pathname) ? "page" : undefined}
            className={cn(
              "relative flex items-center gap-1.5 rounded-md px-1 py-1 text-text-2 sm:px-2.5 hover:text-text aria-[current]:bg-selected aria-[current]:font-medium aria-[current]:text-text",
              isWideOnly && "max-md:hidden",
            )}
          >
            {PhoneIcon && <PhoneIcon aria-hidden className="size-3.5 sm:hidden" />}
            <span className={PhoneIcon && "max-sm:sr-only"}>{label}</span>
            {badge}
          </Link>
        ))}
      </nav>
      <Palette />
      <AccountMenu />
    </header>
  );
}
