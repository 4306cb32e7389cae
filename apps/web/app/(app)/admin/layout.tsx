import type { ReactNode } from "react";
import { AdminShell } from "@/features/admin/admin-shell";

export default function AdminLayout({ children }: { children: ReactNode }): ReactNode {
  return <AdminShell>{children}</AdminShell>;
}
