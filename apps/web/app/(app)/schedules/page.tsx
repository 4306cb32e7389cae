import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SchedulesScreen } from "@/features/schedules/schedules-screen";

export const metadata: Metadata = { title: "Schedules" };

export default function SchedulesPage(): ReactNode {
  return <SchedulesScreen />;
}
