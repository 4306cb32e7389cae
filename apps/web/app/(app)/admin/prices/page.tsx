import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PricesScreen } from "@/features/prices/prices-screen";

export const metadata: Metadata = { title: "Prices" };

export default function PricesPage(): ReactNode {
  return <PricesScreen />;
}
