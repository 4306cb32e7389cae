import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SettingsScreen } from "@/features/sign-in/settings/settings-screen";

export const metadata: Metadata = { title: "Sign-in" };

export default function SignInSettingsPage(): ReactNode {
  return <SettingsScreen />;
}
