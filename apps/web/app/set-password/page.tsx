import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SetPasswordScreen } from "@/features/account/set-password-screen";

export const metadata: Metadata = { title: "Choose a password" };
export const dynamic = "force-dynamic";

export default function SetPasswordPage(): ReactNode {
  return <SetPasswordScreen />;
}
