import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UsageScreen } from "@/features/usage/usage-screen";

export const metadata: Metadata = { title: "Usage" };

export default function UsagePage(): ReactNode {
  return <UsageScreen />;
}
