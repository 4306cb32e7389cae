import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { cn } from "@/ui/cn";
import { rulePath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";

const panelClosed = { rule: null, new: null, version: null, pane: null };

function openRule(rule: string): void {
  setSearchParams({ ...panelClosed, try: null, rule });
}

/** Any other `from` names the selected cell, which the rule then starts from. */
export function openNewRule(from = "blank"): void {
  setSearchParams({ ...panelClosed, new: from });
}

export function closePanel(): void {
  setSearchParams(panelClosed);
}

/** Opens the rule beside the grid, which keeps its filters and its selection. */
export function RuleLink({ name, className, ...props }: ComponentProps<"a"> & { name: string }): ReactNode {
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    openRule(name);
  }
  return (
    <a
      href={rulePath(name)}
      onClick={open}
      className={cn("underline decoration-control underline-offset-3 hover:decoration-text", className)}
      {...props}
    >
      {name}
    </a>
  );
}
