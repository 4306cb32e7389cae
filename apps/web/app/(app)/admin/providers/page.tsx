import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ProvidersScreen } from "@/features/providers/providers-screen";

export const metadata: Metadata = { title: "Providers" };

export default function ProvidersPage(): ReactNode {
  return <ProvidersScreen />;
}
