import type { ReactNode } from "react";
import { formatTokens } from "@/ui/format";
import { Notice } from "@/ui/notice";
import type { Outputs } from "@/ui/trpc";

type Source = NonNullable<Outputs["threads"]["get"]["imported"]>;

const origins: Record<Source["format"], string> = {
  roundtrip: "Imported from a thread export, to be read only. This service did not see it happen.",
  "claude-code":
    "Imported from a Claude Code transcript, to be read only. Its requests are reconstructed: a transcript lacks the instructions, the tools and the bytes that were sent.",
};

export function ImportedNotice({ source: { format, skipped } }: { source: Source }): ReactNode {
  const passedOver = skipped.map(({ type, count }) => `${type} (${formatTokens(count)})`).join(", ");
  return (
    <Notice>
      {origins[format]}
      {passedOver && ` Records passed over: ${passedOver}.`}
    </Notice>
  );
}
