import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ThreadScreen } from "@/features/chat/thread-screen";
import { namesItself, PageTitle } from "@/ui/page-title";

export const metadata: Metadata = namesItself;

export default async function ThreadPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return (
    <>
      <PageTitle>Thread</PageTitle>
      <ThreadScreen key={id} threadId={id} />
    </>
  );
}
