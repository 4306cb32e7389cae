import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { writeDraft } from "@/features/chat/composer/drafts";
import { Button, type ButtonProps } from "@/ui/button";
import { cn } from "@/ui/cn";
import { ConfirmDialog, Dialog } from "@/ui/dialog";
import { download } from "@/ui/download";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { Menu, MenuContent, MenuItem, MenuTrigger } from "@/ui/menu";
import { threadExportUrl } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";
import { titleOf } from "./title";

interface Thread {
  id: string;
  title: string | null;
}

type ThreadMenuProps = Pick<ButtonProps, "size" | "className"> & { thread: Thread; label: string };

export function ThreadMenu({ thread, label, size, className }: ThreadMenuProps): ReactNode {
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const trigger = useRef<HTMLButtonElement>(null);
  const close = () => setDialog(null);

  function open(name: typeof dialog): void {
    // A dialog hands the focus back to where it was, and by then the menu's item is gone.
    trigger.current?.focus();
    setDialog(name);
  }

  return (
    <>
      <Menu>
        <MenuTrigger>
          <Button
            ref={trigger}
            variant="ghost"
            size={size}
            aria-label={label}
            className={cn("aspect-square px-0", className)}
          >
            <Ellipsis />
          </Button>
        </MenuTrigger>
        <MenuContent>
          <MenuItem onSelect={() => open("rename")}>
            <Pencil />
            Rename
          </MenuItem>
          {Object.entries({ jsonl: "JSON Lines", markdown: "Markdown" }).map(([format, name]) => (
            <MenuItem key={format} onSelect={() => download(threadExportUrl(thread.id, format))}>
              <Download />
              Export as {name}
            </MenuItem>
          ))}
          <MenuItem danger onSelect={() => open("delete")}>
            <Trash2 />
            Delete
          </MenuItem>
        </MenuContent>
      </Menu>
      {dialog === "rename" && <RenameDialog thread={thread} onClose={close} />}
      {dialog === "delete" && <DeleteDialog thread={thread} onClose={close} />}
    </>
  );
}

function RenameDialog({ thread, onClose }: { thread: Thread; onClose(): void }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [title, setTitle] = useState(thread.title ?? "");
  const rename = useMutation(
    trpc.threads.rename.mutationOptions({
      onSuccess: () => queryClient.invalidateQueries(trpc.threads.pathFilter()).then(onClose),
    }),
  );
  return (
    <Dialog open onOpenChange={onClose} title="Rename thread">
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          rename.mutate({ threadId: thread.id, title });
        }}
      >
        <Field label="Title" error={rename.error ? messageOf(rename.error) : undefined}>
          <Input value={title} onChange={(event) => setTitle(event.target.value)} />
        </Field>
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={rename.isPending}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function DeleteDialog({ thread, onClose }: { thread: Thread; onClose(): void }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const router = useRouter();
  const { id: openId } = useParams<{ id?: string }>();
  const removal = useMutation(
    trpc.threads.delete.mutationOptions({
      async onSuccess() {
        writeDraft(thread.id, "");
        if (openId === thread.id) router.replace("/");
        await queryClient.invalidateQueries(trpc.threads.list.pathFilter());
        onClose();
      },
    }),
  );
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`Delete “${titleOf(thread)}”?`}
      description="Its messages, requests and files go with it, and any run in it ends. This cannot be undone."
      confirmLabel="Delete"
      onConfirm={() => removal.mutate({ threadId: thread.id })}
      loading={removal.isPending}
      error={removal.error ? messageOf(removal.error) : undefined}
    />
  );
}
