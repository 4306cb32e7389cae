import { useInfiniteQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Select } from "@/ui/field";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { type Delivery, DeliveryRow, statuses } from "./delivery-row";

const filters = ["pending", "sent", "failed", "skipped"] as const;

export function Deliveries(): ReactNode {
  const asked = useSearchParams().get("status");
  const status = filters.find((filter) => filter === asked);
  return (
    <section aria-label="Recent deliveries" className="flex flex-col gap-2.5">
      <header className="flex items-end justify-between gap-3">
        <div>
          <h2 className="font-medium text-heading">Recent deliveries</h2>
          <p className="text-meta text-text-3">Retried for about 18 hours, and listed for 30 days.</p>
        </div>
        <Select
          aria-label="Status"
          className="w-32 shrink-0"
          value={status ?? ""}
          onChange={(event) => setSearchParams({ status: event.target.value || null })}
        >
          <option value="">Any status</option>
          {filters.map((filter) => (
            <option key={filter} value={filter}>
              {statuses[filter].label}
            </option>
          ))}
        </Select>
      </header>
      <DeliveryList status={status} />
    </section>
  );
}

function DeliveryList({ status }: { status: Delivery["status"] | undefined }): ReactNode {
  const pages = useInfiniteQuery(
    useTRPC().notifications.deliveries.infiniteQueryOptions(
      { status },
      { getNextPageParam: (page) => page.nextCursor, refetchInterval: limits.deliveriesPollMs },
    ),
  );
  if (pages.isPending) return <ListSkeleton label="Loading deliveries" className="rounded-lg border" />;
  if (!pages.data)
    return <ErrorState title="The deliveries did not load" error={pages.error} onRetry={pages.refetch} />;

  const deliveries = pages.data.pages.flatMap(({ items }) => items);
  if (deliveries.length === 0) {
    return (
      <EmptyState
        icon={Send}
        title={status ? "No delivery has this status" : "Nothing has been sent yet"}
        description={
          !status && "Each mail and each call of the webhook will be listed here, with the cause if it fails."
        }
        className="rounded-lg border"
      />
    );
  }
  return (
    <div>
      <ul className="divide-y rounded-lg border">
        {deliveries.map((delivery) => (
          <DeliveryRow key={delivery.id} delivery={delivery} />
        ))}
      </ul>
      <LoadMore pages={pages} />
    </div>
  );
}
