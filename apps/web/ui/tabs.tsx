"use client";

import { Tabs as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Tabs({ className, ...props }: ComponentProps<typeof Radix.Root>): ReactNode {
  return <Radix.Root className={cn("flex min-h-0 flex-col", className)} {...props} />;
}

export function TabsList({ className, ...props }: ComponentProps<typeof Radix.List>): ReactNode {
  return <Radix.List className={cn("flex h-12 shrink-0 gap-5 border-b px-4", className)} {...props} />;
}

export function TabsTrigger({ className, ...props }: ComponentProps<typeof Radix.Trigger>): ReactNode {
  return (
    <Radix.Trigger
      className={cn(
        "-mb-px flex items-center gap-1.5 whitespace-nowrap border-transparent border-y-2 text-text-2 hover:text-text",
        "aria-selected:border-b-accent aria-selected:font-medium aria-selected:text-text",
        className,
      )}
      {...props}
    />
  );
}

export function TabsContent({ className, ...props }: ComponentProps<typeof Radix.Content>): ReactNode {
  return <Radix.Content className={cn("min-h-0 flex-1 -outline-offset-2", className)} {...props} />;
}
