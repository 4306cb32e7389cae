import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import { Toaster } from "@/ui/toaster";
import { TooltipProvider } from "@/ui/tooltip";
import { ApiProvider } from "@/ui/trpc";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Roundtrip", template: "%s · Roundtrip" },
  robots: { index: false },
};

export const viewport: Viewport = { colorScheme: "light dark", interactiveWidget: "resizes-content" };

// A page that was rendered while building would have no nonce, and none of its scripts would run.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body>
        <ApiProvider>
          <TooltipProvider>{children}</TooltipProvider>
        </ApiProvider>
        <Toaster />
      </body>
    </html>
  );
}
