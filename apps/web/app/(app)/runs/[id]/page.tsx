import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InspectorScreen } from "@/features/inspector/inspector-screen";
import { namesItself, PageTitle } from "@/ui/page-title";

export const metadata: Metadata = namesItself;

export default async function RunPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return (
    <>
      <PageTitle>Inspector</PageTitle>
      <InspectorScreen key={id} runId={id} />
    </>
  );
}
