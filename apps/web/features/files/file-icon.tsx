import { FileArchive, FileImage, FileSpreadsheet, FileText, type LucideIcon, Presentation } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { extensionOf } from "./place";

const icons: [RegExp, LucideIcon][] = [
  [/^(xls[xm]?|csv|tsv)$/, FileSpreadsheet],
  [/^(png|jpe?g|gif|webp|tiff?|svg)$/, FileImage],
  [/^pptx?$/, Presentation],
  [/^zip$/, FileArchive],
];

export function FileIcon({ path, className }: { path: string; className?: string }): ReactNode {
  const Icon = icons.find(([extensions]) => extensions.test(extensionOf(path)))?.[1] ?? FileText;
  return <Icon aria-hidden className={cn("size-3.5 shrink-0 text-text-3", className)} />;
}
