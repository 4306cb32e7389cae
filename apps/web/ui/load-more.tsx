import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";

/** Ends a paged list, for as long as it has more. */
export function LoadMore({ pages }: { pages: UseInfiniteQueryResult<unknown, unknown> }): ReactNode {
  if (!pages.hasNextPage) return null;
  return (
    <Button
      variant="ghost"
      className="mt-2 w-full"
      loading={pages.isFetchingNextPage}
      onClick={() => pages.fetchNextPage()}
    >
      {pages.isFetchNextPageError ? "That did not load. Try again" : "Load more"}
    </Button>
  );
}
