import type { CallView } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { MessageSquare, Store } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { Skeleton } from "@/ui/states";
import { useTRPCClient } from "@/ui/trpc";

const systems = [
  { connector: "demo-shop.", name: "The demo's shop", icon: Store, holds: "refunds", noun: "refund" },
  {
    connector: "demo-messages.",
    name: "The demo's messaging system",
    icon: MessageSquare,
    holds: "messages",
    noun: "message",
  },
] as const;

/** Read from the systems' own record, not from the journal, so that it can bear out what the chat says. */
export function Receipts({ actions }: { actions: readonly CallView[] }): ReactNode {
  const client = useTRPCClient();
  const { id: threadId } = useParams<{ id: string }>();
  const { data, isError, refetch } = useQuery({
    // Keyed by the actions that have ended, so that "no refund" never stands under a refund that has gone out.
    queryKey: ["demo receipts", threadId, actions.filter(({ result }) => result).length],
    queryFn: () => client.demo.receipts.query({ threadId }),
  });

  if (isError) {
    return (
      <p role="alert" className="flex items-center justify-between gap-3 px-3.5 py-2 text-text-2">
        What the demo's systems received did not load.
        <Button size="sm" onClick={() => refetch()}>
          Try again
        </Button>
      </p>
    );
  }
  if (!data) return <Skeleton className="mx-3.5 my-3 w-1/2" />;
  return systems
    .filter(({ connector }) => actions.some(({ tool }) => tool.startsWith(connector)))
    .map(({ name, icon: Icon, holds, noun }) => (
      <div key={name} className="flex gap-2 px-3.5 py-2.5 text-text-2">
        <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0 text-text-3" />
        <div className="min-w-0 wrap-anywhere">
          <p>
            {name} has received{" "}
            <strong className="font-medium text-text">
              {data[holds].length === 0 ? `no ${noun}` : formatCount(data[holds].length, noun)}
            </strong>
            .
          </p>
          <p className="whitespace-pre-line text-meta text-text-3">{data[holds].join("\n")}</p>
        </div>
      </div>
    ));
}
