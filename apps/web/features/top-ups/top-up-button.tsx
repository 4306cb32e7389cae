"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "@/ui/button";
import { TopUpDialog } from "./top-up-dialog";

interface TopUpButtonProps extends Pick<ButtonProps, "size" | "variant"> {
  standing: { name: string; account: string };
}

/** For admins. */
export function TopUpButton({ standing, size = "sm", variant }: TopUpButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size={size} variant={variant} onClick={() => setOpen(true)}>
        <Plus />
        Top up
      </Button>
      <TopUpDialog standing={standing} open={isOpen} onOpenChange={setOpen} />
    </>
  );
}
