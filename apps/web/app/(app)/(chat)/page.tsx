import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewThreadScreen } from "@/features/chat/new-thread-screen";

export const metadata: Metadata = { title: "New thread" };

export default function NewThreadPage(): ReactNode {
  return <NewThreadScreen />;
}
