import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConnectorsScreen } from "@/features/connectors/connectors-screen";

export const metadata: Metadata = { title: "Connectors" };

export default function ConnectorsPage(): ReactNode {
  return <ConnectorsScreen />;
}
