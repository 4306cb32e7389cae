import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BudgetsScreen } from "@/features/budgets/budgets-screen";

export const metadata: Metadata = { title: "Budgets" };

export default function BudgetsPage(): ReactNode {
  return <BudgetsScreen />;
}
