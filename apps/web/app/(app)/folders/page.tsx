import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UploadsProvider } from "@/features/files/uploads";
import { FoldersScreen } from "@/features/folders/folders-screen";

export const metadata: Metadata = { title: "Folders" };

export default function FoldersPage(): ReactNode {
  return (
    <UploadsProvider>
      <FoldersScreen />
    </UploadsProvider>
  );
}
