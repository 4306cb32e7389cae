import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditScreen } from "@/features/audit/audit-screen";

export const metadata: Metadata = { title: "Audit log" };

export default function AuditPage(): ReactNode {
  return <AuditScreen />;
}
