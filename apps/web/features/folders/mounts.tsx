import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, ExternalLink, Eye, Folder, FolderPlus, Pencil, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRefreshFiles } from "@/features/files/use-files";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuSeparator, MenuTrigger } from "@/ui/menu";
import { folderPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";

/** The folders in a thread's workspace, and the way to add one. A new mount is read-only. */
export function Mounts({ threadId, canWrite }: { threadId: string; canWrite: boolean }): ReactNode {
  const trpc = useTRPC();
  const mounts = useQuery(trpc.files.mounts.queryOptions({ threadId })).data?.items ?? [];
  const handlers = { onSettled: useRefreshFiles(), onError: (error: unknown) => toast.error(messageOf(error)) };
  const mount = useMutation(trpc.files.mount.mutationOptions(handlers));
  const unmount = useMutation(trpc.files.unmount.mutationOptions(handlers));
  if (mounts.length === 0 && !canWrite) return null;

  return (
    <ul aria-label="Mounted folders" className="max-h-48 shrink-0 overflow-y-auto border-b p-2">
      {mounts.map(({ folderId, address, writable, isAgents, isCopy }) => (
        <li key={folderId} className="flex h-8 items-center gap-2 pl-2">
          <Folder aria-hidden className="size-3.5 shrink-0 text-text-3" />
          <span title={address} className="mr-auto truncate">
            {address}
          </span>
          <Menu>
            <MenuTrigger>
              <Button variant="ghost" size="sm" aria-label={`${address}: ${writable ? "writable" : "read-only"}`}>
                {writable ? "Writable" : "Read-only"}
                {isCopy && " copy"}
                <ChevronDown />
              </Button>
            </MenuTrigger>
            <MenuContent>
              {isAgents && <MenuLabel>The agent mounts it in all its threads</MenuLabel>}
              <MenuItem asChild>
                <Link href={folderPath(folderId)}>
                  <ExternalLink />
                  Open the folder
                </Link>
              </MenuItem>
              {canWrite && !isAgents && (
                <>
                  <MenuItem onSelect={() => mount.mutate({ threadId, folderId, writable: !writable })}>
                    {writable ? <Eye /> : <Pencil />}
                    {writable ? "Make read-only" : "Make writable"}
                  </MenuItem>
                  <MenuItem onSelect={() => unmount.mutate({ threadId, folderId })}>
                    <X />
                    Unmount
                  </MenuItem>
                </>
              )}
            </MenuContent>
          </Menu>
        </li>
      ))}
      {canWrite && (
        <li>
          <Menu>
            <MenuTrigger>
              <Button variant="ghost" className="gap-2 px-2 font-normal text-text-2">
                <FolderPlus />
                Mount a folder
              </Button>
            </MenuTrigger>
            <MenuContent align="start">
              <Choices
                taken={mounts.map(({ folderId }) => folderId)}
                onChoose={(folderId) => mount.mutate({ threadId, folderId })}
              />
            </MenuContent>
          </Menu>
        </li>
      )}
    </ul>
  );
}

function Choices({ taken, onChoose }: { taken: string[]; onChoose(folderId: string): void }): ReactNode {
  const folders = useQuery(useTRPC().folders.list.queryOptions(undefined, { staleTime: 0 }));
  const choices = folders.data?.items.filter(({ id }) => !taken.includes(id)) ?? [];
  return (
    <>
      {folders.isPending && <MenuLabel>Loading…</MenuLabel>}
      {folders.isError && <MenuLabel>{messageOf(folders.error)}</MenuLabel>}
      {folders.isSuccess && choices.length === 0 && <MenuLabel>No other folder is open to you</MenuLabel>}
      {choices.map(({ id, name, group }) => (
        <MenuItem key={id} onSelect={() => onChoose(id)}>
          <Folder />
          <span className="truncate">{name}</span>
          <span className="ml-auto truncate pl-3 text-meta text-text-3">{group ?? "Only you"}</span>
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem asChild>
        <Link href="/folders?new=1">
          <FolderPlus />
          New folder
        </Link>
      </MenuItem>
    </>
  );
}
