import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RetentionScreen } from "@/features/retention/retention-screen";

export const metadata: Metadata = { title: "Retention" };

export default function RetentionPage(): ReactNode {
  return <RetentionScreen />;
}
