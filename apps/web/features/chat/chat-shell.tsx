"use client";

import { PanelLeft } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { UploadsProvider } from "@/features/files/uploads";
import { ThreadList } from "@/features/threads/thread-list";
import { Button } from "@/ui/button";
import { Sheet } from "@/ui/dialog";

const SetListOpen = createContext<(isOpen: boolean) => void>(() => {});

export function ChatShell({ children }: { children: ReactNode }): ReactNode {
  const [isListOpen, setIsListOpen] = useState(false);
  return (
    <UploadsProvider>
      <div className="w-66 shrink-0 border-r max-md:hidden">
        <ThreadList />
      </div>
      <Sheet bare side="left" title="Threads" open={isListOpen} onOpenChange={setIsListOpen} className="w-76">
        <ThreadList onNavigate={() => setIsListOpen(false)} />
      </Sheet>
      <SetListOpen value={setIsListOpen}>{children}</SetListOpen>
    </UploadsProvider>
  );
}

/** Opens the thread list on screens too narrow to keep it in view. */
export function ThreadsButton(): ReactNode {
  const setIsListOpen = use(SetListOpen);
  return (
    <Button
      variant="ghost"
      aria-label="Show threads"
      className="-ml-1.5 w-7 px-0 md:hidden"
      onClick={() => setIsListOpen(true)}
    >
      <PanelLeft />
    </Button>
  );
}
