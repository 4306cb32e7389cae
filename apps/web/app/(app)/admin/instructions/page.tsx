import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InstructionsForm } from "@/features/instructions/instructions-form";

export const metadata: Metadata = { title: "Instructions" };

export default function InstructionsPage(): ReactNode {
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-reading px-4 py-6">
        <h1 className="font-semibold text-heading">The organisation's instructions</h1>
        <p className="mb-4 text-text-3">
          Every request of every agent holds them, and everyone can read them. They guide a model; only permission rules
          bind it.
        </p>
        <InstructionsForm whose="organisation" />
      </div>
    </div>
  );
}
