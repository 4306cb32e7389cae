"use client";

import type { ReactNode } from "react";
import { Dialog } from "@/ui/dialog";
import { Kbd } from "@/ui/kbd";
import { useModifierName } from "./use-shortcut";

export function ShortcutsDialog(props: { open: boolean; onOpenChange(open: boolean): void }): ReactNode {
  const modifier = useModifierName();
  const shortcuts = {
    "Search or jump to": [modifier, "K"],
    "New thread": [modifier, "Shift", "O"],
    "Send a message": ["Enter"],
    "New line in a message": ["Shift", "Enter"],
    "Close a dialog, or else stop the run": ["Esc"],
    "Save a form, from one of its text boxes": [modifier, "Enter"],
    "Show this list": [modifier, "/"],
  };
  return (
    <Dialog {...props} title="Keyboard shortcuts" className="max-w-md">
      <dl className="divide-y">
        {Object.entries(shortcuts).map(([action, keys]) => (
          <div key={action} className="flex items-center justify-between gap-4 py-2">
            <dt>{action}</dt>
            <dd className="flex gap-1 text-text-2">
              {keys.map((key) => (
                <Kbd key={key} className="px-1.5 text-meta">
                  {key}
                </Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
