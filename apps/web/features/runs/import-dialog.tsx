import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { limits } from "@/features/chat/limits";
import { postFile, sizeProblemOf } from "@/features/files/transfer";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { formatBytes } from "@/ui/format";
import { runPath } from "@/ui/paths";

const Imported = z.object({ runIds: z.tuple([z.string()], z.string()) });

export function ImportButton(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button className="h-8" onClick={() => setIsOpen(true)}>
        <Upload />
        <span className="max-sm:sr-only">Import</span>
      </Button>
      {isOpen && <ImportDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}

function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const [file, setFile] = useState<File | undefined>();
  const upload = useMutation({
    async mutationFn() {
      if (!file) throw new Error("Choose a file first.");
      const problem = sizeProblemOf(file);
      if (problem) throw new Error(problem);
      return Imported.parse(await postFile("/api/v1/imports", file));
    },
    onSuccess: ({ runIds: [first] }) => router.push(runPath(first)),
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Import a conversation"
      description="A Roundtrip thread export or a Claude Code transcript. It becomes a thread of yours that can be inspected and shared, but not continued."
    >
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          upload.mutate();
        }}
      >
        <Field
          label="File"
          hint={`JSON Lines, up to ${formatBytes(limits.uploadBytesMax)}. Claude Code keeps its transcripts under ~/.claude/projects.`}
          error={upload.error ? messageOf(upload.error) : undefined}
        >
          <Input
            type="file"
            className="h-auto p-1 file:mr-2.5 file:h-6 file:cursor-pointer file:rounded-sm file:bg-selected file:px-2 file:font-medium"
            onChange={({ target }) => {
              setFile(target.files?.[0]);
              upload.reset();
            }}
          />
        </Field>
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={upload.isPending || upload.isSuccess}>
            Import
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
