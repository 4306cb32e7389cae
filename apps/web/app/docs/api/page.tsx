import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Reference } from "@/features/api-reference/reference";

export const metadata: Metadata = { title: "API reference" };

export default function ApiReferencePage(): ReactNode {
  return <Reference />;
}
