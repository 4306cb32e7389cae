import type { ReactNode } from "react";
import { ChatShell } from "@/features/chat/chat-shell";

export default function ChatLayout({ children }: { children: ReactNode }): ReactNode {
  return <ChatShell>{children}</ChatShell>;
}
