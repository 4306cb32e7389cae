import type { ReactNode } from "react";
import { isOutage, messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";

/** Why a person's answer was not taken. Once the question is closed, "try again" would be bad advice. */
export function AnswerError({ error, isOpen }: { error: unknown; isOpen: boolean }): ReactNode {
  if (!error || (!isOpen && isOutage(error))) return null;
  return (
    <Notice tone="wrong" className="rounded-none">
      {messageOf(error)}
    </Notice>
  );
}
