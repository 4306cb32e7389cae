import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApprovalsScreen } from "@/features/approvals/approvals-screen";

export const metadata: Metadata = { title: "Approvals" };

export default function ApprovalsPage(): ReactNode {
  return <ApprovalsScreen />;
}
