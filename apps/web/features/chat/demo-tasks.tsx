import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { Spinner } from "@/ui/spinner";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";

export function DemoTasks(): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const [isOpening, startOpening] = useTransition();
  const tasks = useQuery(trpc.demo.tasks.queryOptions());
  const start = useMutation(trpc.demo.start.mutationOptions());
  const isBusy = start.isPending || isOpening;

  if (tasks.isPending) return <Skeleton className="h-32 rounded-lg" />;
  if (tasks.isError) return <ErrorState error={tasks.error} onRetry={tasks.refetch} />;
  if (tasks.data.length === 0) return null;

  const open = ({ threadId }: { threadId: string }) => startOpening(() => router.push(`/threads/${threadId}`));
  return (
    <section className="@container flex flex-col gap-2">
      <h2 className="font-medium text-meta text-text-3">
        Or watch a demo task. A script plays the model; the rest is real.
      </h2>
      {start.error && <Notice tone="wrong">{messageOf(start.error)}</Notice>}
      <div className="grid gap-3 @lg:grid-cols-2">
        {tasks.data.map((task) => (
          <button
            key={task.id}
            type="button"
            aria-disabled={isBusy}
            onClick={() => isBusy || start.mutate({ task: task.id }, { onSuccess: open })}
            className="flex flex-col gap-1 rounded-lg border p-3.5 text-left transition-colors hover:border-control/60 hover:bg-subtle"
          >
            <span className="flex items-center justify-between font-medium text-heading">
              {task.title}
              {isBusy && start.variables?.task === task.id ? (
                <Spinner />
              ) : (
                <ArrowRight aria-hidden className="size-3.5 text-text-3" />
              )}
            </span>
            <span className="text-text-2">{task.description}</span>
            <span className="mt-auto pt-1 text-meta text-text-3">Comes with {task.comesWith}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
