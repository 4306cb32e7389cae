"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

const item = cn(
  "flex cursor-pointer select-none items-center gap-2 rounded-md px-2 py-1.5 outline-none",
  "data-highlighted:bg-selected data-disabled:opacity-45 [&_svg]:size-3.5 [&_svg]:shrink-0",
);

/** Not modal: an item often opens a dialog, and two modal layers fight over the focus. */
export function Menu(props: ComponentProps<typeof Radix.Root>): ReactNode {
  return <Radix.Root modal={false} {...props} />;
}

/** Wraps the button that opens the menu. */
export function MenuTrigger(props: ComponentProps<typeof Radix.Trigger>): ReactNode {
  return <Radix.Trigger asChild {...props} />;
}

export function MenuContent({ className, ...props }: ComponentProps<typeof Radix.Content>): ReactNode {
  return (
    <Radix.Portal>
      <Radix.Content
        align="end"
        sideOffset={6}
        collisionPadding={8}
        className={cn(
          "z-50 min-w-44 max-w-[min(22rem,94vw)] animate-appear rounded-lg border bg-bg p-1 shadow-lg outline-none",
          "max-h-(--radix-dropdown-menu-content-available-height) overflow-y-auto",
          className,
        )}
        {...props}
      />
    </Radix.Portal>
  );
}

export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Radix.Item> & { danger?: boolean }): ReactNode {
  return <Radix.Item className={cn(item, danger && "text-wrong", className)} {...props} />;
}

export function MenuLabel({ className, ...props }: ComponentProps<typeof Radix.Label>): ReactNode {
  return <Radix.Label className={cn("px-2 py-1.5 text-meta text-text-3", className)} {...props} />;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}

export const MenuRadioGroup = Radix.RadioGroup;

export function MenuRadioItem({ children, ...props }: ComponentProps<typeof Radix.RadioItem>): ReactNode {
  return (
    <Radix.RadioItem className={cn(item, "justify-between gap-4")} {...props}>
      {children}
      <Radix.ItemIndicator>
        <Check aria-hidden />
      </Radix.ItemIndicator>
    </Radix.RadioItem>
  );
}
