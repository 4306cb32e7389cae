import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InspectorScreen } from "@/features/inspector/inspector-screen";

export const metadata: Metadata = { title: "Inspector" };

export default async function RunPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <InspectorScreen key={id} runId={id} />;
}
