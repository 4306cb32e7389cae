import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccountScreen } from "@/features/account/account-screen";

export const metadata: Metadata = { title: "Account" };

export default function AccountPage(): ReactNode {
  return <AccountScreen />;
}
