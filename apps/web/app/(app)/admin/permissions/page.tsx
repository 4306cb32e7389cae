import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PermissionsScreen } from "@/features/permissions/permissions-screen";

export const metadata: Metadata = { title: "Permissions" };

export default function PermissionsPage(): ReactNode {
  return <PermissionsScreen />;
}
