"use client";

import { BookOpen, Keyboard, LogOut, UserRound } from "lucide-react";
import Link from "next/link";
import { signOut } from "next-auth/react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuSeparator, MenuTrigger } from "@/ui/menu";
import { usePerson } from "./person";
import { ShortcutsDialog } from "./shortcuts-dialog";
import { useShortcut } from "./use-shortcut";

export function AccountMenu(): ReactNode {
  const { email, role, groups } = usePerson();
  const [showsShortcuts, showShortcuts] = useState(false);
  useShortcut("/", () => showShortcuts(!showsShortcuts), { isOpen: showsShortcuts });
  return (
    <Menu>
      <MenuTrigger>
        <Button variant="ghost" aria-label={`Account: ${email}`} className="h-8 gap-2 px-1.5 font-normal">
          <span className="max-w-56 truncate pl-1 max-lg:hidden">{email}</span>
          <span className="grid size-6 place-items-center rounded-full border bg-selected font-medium text-axis uppercase">
            {[...email][0]}
          </span>
        </Button>
      </MenuTrigger>
      <MenuContent className="min-w-56">
        <MenuLabel className="wrap-anywhere">
          <p className="font-medium text-table text-text">{email}</p>
          <p>
            <span className="capitalize">{role}</span>
            {groups.length > 0 && ` · ${groups.join(", ")}`}
          </p>
        </MenuLabel>
        <MenuSeparator />
        <MenuItem asChild>
          <Link href="/account">
            <UserRound />
            Account and API tokens
          </Link>
        </MenuItem>
        <MenuItem asChild>
          <Link href="/docs/api" prefetch={false}>
            <BookOpen />
            API reference
          </Link>
        </MenuItem>
        <MenuItem className="pointer-coarse:hidden" onSelect={() => showShortcuts(true)}>
          <Keyboard />
          Keyboard shortcuts
        </MenuItem>
        <MenuItem onSelect={leave}>
          <LogOut />
          Sign out
        </MenuItem>
      </MenuContent>
      <ShortcutsDialog open={showsShortcuts} onOpenChange={showShortcuts} />
    </Menu>
  );
}

async function leave(): Promise<void> {
  try {
    await signOut({ redirect: false });
  } catch {
    toast.error("You are still signed in: Roundtrip did not answer. Try again.");
    return;
  }
  // Drafts and cached data must not pass to the next person at this browser, hence also the full page load.
  sessionStorage.clear();
  window.location.assign("/sign-in");
}
