import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { HistoryIcon } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useRefreshFiles } from "@/features/files/use-files";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatBytes, formatDateTime } from "@/ui/format";
import { LoadMore } from "@/ui/load-more";
import { runPath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";

type Version = Outputs["folders"]["versions"]["items"][number];

export function History({ folderId }: { folderId: string }): ReactNode {
  const [path, setPath] = useState<string>();
  const history = useInfiniteQuery(
    useTRPC().folders.versions.infiniteQueryOptions(
      { folderId, path },
      { getNextPageParam: (page) => page.nextCursor, staleTime: 0 },
    ),
  );
  if (history.isPending) return <ListSkeleton label="Loading the history" />;
  if (!history.data) return <ErrorState error={history.error} onRetry={history.refetch} />;
  const versions = history.data.pages.flatMap(({ items }) => items);
  if (versions.length === 0) {
    const description = "Every version of every file is kept here, deleted ones too.";
    return (
      <EmptyState icon={HistoryIcon} title="Nothing has been saved yet" description={description} className="h-full" />
    );
  }
  return (
    <div className="px-4 pb-4">
      {path && (
        <p className="flex items-center justify-between gap-3 border-b py-2 text-text-2 wrap-anywhere">
          Versions of {path}
          <Button size="sm" variant="ghost" onClick={() => setPath(undefined)}>
            Show all files
          </Button>
        </p>
      )}
      <ul aria-label="Versions" className="divide-y">
        {versions.map((version) => (
          <VersionRow
            key={`${version.version}/${version.path}`}
            folderId={folderId}
            version={version}
            onNarrow={setPath}
          />
        ))}
      </ul>
      <LoadMore pages={history} />
    </div>
  );
}

function VersionRow(props: { folderId: string; version: Version; onNarrow(path: string): void }): ReactNode {
  const { path, version, sha256, bytes, isCurrent, author, runId, savedAt } = props.version;
  const restoring = useMutation(
    useTRPC().folders.restore.mutationOptions({
      onSuccess: () => toast.success(`Restored ${path}.`),
      onError: (error) => toast.error(messageOf(error)),
      onSettled: useRefreshFiles(),
    }),
  );
  return (
    <li className="flex items-center gap-2 py-2">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <button
            type="button"
            title="Show only this file's versions"
            onClick={() => props.onNarrow(path)}
            className="truncate rounded-sm hover:underline"
          >
            {path}
          </button>
          <Badge tone={sha256 ? "neutral" : "wrong"}>{sha256 ? `v${version}` : "Deleted"}</Badge>
        </p>
        <p className="text-meta text-text-3 wrap-anywhere">
          {formatDateTime(savedAt)} · {author}
          {runId && (
            <>
              , through{" "}
              <Link href={runPath(runId)} prefetch={false} className="underline underline-offset-2">
                a run
              </Link>
            </>
          )}
          {sha256 && ` · ${formatBytes(bytes)}`}
        </p>
      </div>
      {sha256 && !isCurrent && (
        <Button
          size="sm"
          variant="ghost"
          aria-label={`Restore version ${version} of ${path}`}
          loading={restoring.isPending}
          onClick={() => restoring.mutate({ folderId: props.folderId, path, version })}
        >
          Restore
        </Button>
      )}
      {sha256 && (
        <Button
          size="sm"
          variant="ghost"
          aria-label={`View version ${version} of ${path}`}
          onClick={() => setSearchParams({ file: path, version: `${version}` })}
        >
          View
        </Button>
      )}
    </li>
  );
}
