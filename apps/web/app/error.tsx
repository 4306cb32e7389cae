"use client";

import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <SoloPage
      title="This page did not load"
      description="Runs do not depend on this page. If reloading does not help, tell your admin."
    >
      <p className="rounded-md bg-selected px-3 py-2 font-mono text-meta text-text-2 wrap-anywhere">
        {error.digest ? `The server's log has the cause, under digest ${error.digest}.` : error.message}
      </p>
      <Button variant="primary" size="lg" onClick={() => window.location.reload()}>
        Reload
      </Button>
    </SoloPage>
  );
}
