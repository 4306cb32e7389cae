import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";

interface LoadFailureProps {
  what: string;
  query: { error: unknown; refetch(): unknown };
}

/** For one part of a card, where a whole error state would push the question out of sight. */
export function LoadFailure({ what, query }: LoadFailureProps): ReactNode {
  return (
    <Notice tone="wrong" action={<Button onClick={() => query.refetch()}>Try again</Button>}>
      {what} did not load. {messageOf(query.error)}
    </Notice>
  );
}
