import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WebScreen } from "@/features/web-access/web-screen";

export const metadata: Metadata = { title: "Web" };

export default function WebPage(): ReactNode {
  return <WebScreen />;
}
