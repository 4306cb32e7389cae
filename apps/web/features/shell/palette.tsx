"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { Kbd } from "@/ui/kbd";
import { PaletteSearch } from "./palette-search";
import { useModifierName, useShortcut } from "./use-shortcut";

export function Palette(): ReactNode {
  const router = useRouter();
  const [open, setOpen] = useState(false);
  const modifier = useModifierName();
  useShortcut("k", () => setOpen(!open), { isOpen: open });
  useShortcut("o", () => jump("/"), { shift: true, isOpen: open });

  function jump(href: string): void {
    setOpen(false);
    router.push(href);
  }

  return (
    <>
      <Button
        variant="ghost"
        aria-keyshortcuts="Control+K Meta+K"
        className="gap-2 px-2 font-normal text-text-3 xl:w-56 xl:justify-start xl:border xl:bg-subtle xl:pr-1.5"
        onClick={() => setOpen(true)}
      >
        <Search />
        <span className="max-xl:sr-only">Search or jump to</span>
        <Kbd aria-hidden className="ml-auto max-xl:hidden">
          {modifier} K
        </Kbd>
      </Button>
      <Dialog bare open={open} onOpenChange={setOpen} title="Search or jump to" className="max-w-xl overflow-hidden">
        <PaletteSearch onJump={jump} />
      </Dialog>
    </>
  );
}
