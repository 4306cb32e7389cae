import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConnectedScreen } from "@/features/mcp/connected-screen";

export const metadata: Metadata = { title: "Connecting" };

export default function ConnectedPage(): ReactNode {
  return <ConnectedScreen />;
}
