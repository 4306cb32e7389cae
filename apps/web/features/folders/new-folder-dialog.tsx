import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { useRefreshFiles } from "@/features/files/use-files";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Input, Select } from "@/ui/field";
import { folderPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";

export function NewFolderDialog({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const { groups } = usePerson();
  const [name, setName] = useState("");
  const [group, setGroup] = useState("");
  const creation = useMutation(
    useTRPC().folders.create.mutationOptions({
      onSuccess: ({ id }) => router.replace(folderPath(id)),
      onSettled: useRefreshFiles(),
    }),
  );

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    creation.mutate({ name, group: group || null });
  }

  return (
    <Dialog open onOpenChange={onClose} title="New folder">
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Field
          label="Name"
          hint="Agents and rules know the folder by it, so it cannot be changed later."
          error={creation.error ? messageOf(creation.error) : undefined}
        >
          <Input
            autoFocus
            autoComplete="off"
            placeholder="Invoices"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
        <Field label="Open to" hint={group && "Everyone in the group can read, change and mount it."}>
          <Select value={group} onChange={({ target }) => setGroup(target.value)}>
            <option value="">Only you</option>
            {groups.map((each) => (
              <option key={each} value={each}>
                The group {each}
              </option>
            ))}
          </Select>
        </Field>
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={creation.isPending}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
