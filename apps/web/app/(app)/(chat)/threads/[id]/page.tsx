import type { ReactNode } from "react";
import { ThreadScreen } from "@/features/chat/thread-screen";

export default async function ThreadPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ThreadScreen key={id} threadId={id} />;
}
