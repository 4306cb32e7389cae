import { Lock, LogOut, MessageSquareOff } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { EmptyState } from "@/ui/states";

const reasons = {
  gone: {
    icon: MessageSquareOff,
    title: "There is no such thread",
    description: "It may have been deleted, or it may be someone else's and not shared with you.",
  },
  closed: {
    icon: Lock,
    title: "This thread is no longer open to you",
    description: "Its owner stopped sharing it, or your groups or your role changed.",
  },
  signedOut: { icon: LogOut, title: "Your sign-in has ended", description: "Sign in again to go on." },
};

export function LostThread({ why }: { why: keyof typeof reasons }): ReactNode {
  const action = why !== "signedOut" && (
    <Button asChild>
      <Link href="/">Start a new thread</Link>
    </Button>
  );
  return (
    <div role="status" className="grid flex-1">
      <EmptyState {...reasons[why]} action={action} />
    </div>
  );
}
