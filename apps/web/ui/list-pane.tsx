import type { ReactNode } from "react";
import { cn } from "./cn";

interface ListPaneProps {
  title: string;
  /** On a phone, the list gives way to the item that was chosen from it. */
  chosen: boolean;
  action?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The left side of a screen that shows one item of a list. */
export function ListPane({ title, chosen, action, footer, children }: ListPaneProps): ReactNode {
  return (
    <div className={cn("flex w-full shrink-0 flex-col bg-subtle md:w-66 md:border-r", chosen && "max-md:hidden")}>
      <header className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4">
        <h1 className="font-semibold">{title}</h1>
        {action}
      </header>
      <div className="min-h-0 flex-1 overflow-y-auto">{children}</div>
      {footer}
    </div>
  );
}
