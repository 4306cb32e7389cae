import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export const metadata: Metadata = { title: "No such page" };

export default function NotFound(): ReactNode {
  return (
    <SoloPage title="There is no such page" description="The link may be incomplete, or what it led to was removed.">
      <Button asChild variant="primary" size="lg">
        <Link href="/">Go to Chat</Link>
      </Button>
    </SoloPage>
  );
}
