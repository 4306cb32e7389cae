import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Remark } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import type { Usable } from "./rows";

interface PickerFooterProps {
  chosen: Usable[];
  /** How many tools the connector would have. */
  total: number;
  toolsMax: number;
  onBack(): void;
  onImport(): void;
}

const openAiToolsMax = 128;

export function PickerFooter({ chosen, total, toolsMax, onBack, onImport }: PickerFooterProps): ReactNode {
  const tools = formatCount(chosen.length, "tool");
  const tokens = formatCount(
    chosen.reduce((sum, operation) => sum + operation.tokens, 0),
    "token",
  );
  const problem =
    total > toolsMax
      ? `A connector can have at most ${toolsMax} tools. Choose ${formatCount(total - toolsMax, "operation")} fewer.`
      : undefined;
  const warning =
    total > openAiToolsMax
      ? `OpenAI refuses a request with more than ${openAiToolsMax} tools, so give an agent only some of these.`
      : undefined;
  return (
    <footer className="sticky -bottom-5 -mb-5 flex flex-wrap items-center justify-end gap-2 border-t bg-bg py-3">
      <Remark problem={problem} warning={warning} />
      <p role="status" className="mr-auto text-text-2 tabular-nums max-sm:w-full">
        {chosen.length === 0
          ? "Each tool costs tokens in every request, so choose few."
          : `${tools}, about ${tokens} per request`}
      </p>
      <Button onClick={onBack}>Back</Button>
      <Button variant="primary" disabled={chosen.length === 0 || problem !== undefined} onClick={onImport}>
        {chosen.length === 0 ? "Import" : `Import ${tools}`}
      </Button>
    </footer>
  );
}
