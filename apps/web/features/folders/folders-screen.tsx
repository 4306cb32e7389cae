"use client";

import { useQuery } from "@tanstack/react-query";
import { FolderOpen, Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatAge, formatCount } from "@/ui/format";
import { ListLink } from "@/ui/list-link";
import { ListPane } from "@/ui/list-pane";
import { folderPath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useDefaultChoice } from "@/ui/use-default-choice";
import { FolderDetail } from "./folder-detail";
import { NewFolderDialog } from "./new-folder-dialog";

/** The address holds the view: `folder`, `tab`, `file` and `version`; and `new` for the dialog. */
export function FoldersScreen(): ReactNode {
  const params = useSearchParams();
  const folders = useQuery(useTRPC().folders.list.queryOptions(undefined, { staleTime: 0 }));
  const items = folders.data?.items ?? [];
  const chosen = params.get("folder");
  const fallback = useDefaultChoice(items.map(({ id }) => id));
  const selected = chosen || fallback;
  const newButton = (label: string): ReactNode => (
    <Button aria-label="New folder" onClick={() => setSearchParams({ new: "1" })}>
      <Plus />
      {label}
    </Button>
  );
  const dialog = params.has("new") && <NewFolderDialog onClose={() => setSearchParams({ new: null })} />;

  if (folders.isSuccess && items.length === 0 && !chosen) {
    return (
      <>
        <h1 className="sr-only">Folders</h1>
        <EmptyState
          icon={FolderOpen}
          title="No folders yet"
          description="A folder keeps files for you or your group beyond one thread, with every version. Mount it in a thread, and the agent can work on them."
          action={newButton("New folder")}
          className="flex-1"
        />
        {dialog}
      </>
    );
  }
  return (
    <>
      <ListPane title="Folders" chosen={Boolean(chosen)} action={newButton("New")}>
        <nav aria-label="Folders" className="flex flex-col gap-0.5 px-2 pb-2">
          {folders.isPending && <ListSkeleton label="Loading folders" />}
          {folders.isLoadingError && <ErrorState error={folders.error} onRetry={folders.refetch} />}
          {items.map(({ id, name, group, files, changedAt }) => (
            <ListLink
              key={id}
              href={folderPath(id)}
              name={name}
              isCurrent={id === selected}
              isChosen={Boolean(chosen)}
              mark={null}
              aside={formatAge(changedAt)}
              detail={`${group ?? "Only you"} · ${formatCount(files, "file")}`}
            />
          ))}
        </nav>
      </ListPane>
      <div className={cn("flex min-w-0 flex-1", !chosen && "max-md:hidden")}>
        {selected && <FolderDetail key={selected} folderId={selected} />}
      </div>
      {dialog}
    </>
  );
}
