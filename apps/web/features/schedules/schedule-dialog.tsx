import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { browserTimeZone } from "@/features/budgets/time-zone-field";
import { MountsField } from "@/features/folders/mounts-field";
import { usePerson } from "@/features/shell/person";
import { Field, Input, Select, Textarea } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { PeopleInput } from "@/ui/people-input";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { TimetableFields } from "./timetable-fields";
import { useRefresh } from "./use-refresh";
import type { Schedule } from "./words";

interface ScheduleDialogProps {
  /** Without it, the dialog makes one. */
  schedule?: Schedule;
  onSaved(scheduleId: string): void;
  onClose(): void;
}

type Draft = Pick<Schedule, "name" | "agent" | "prompt" | "cron" | "timeZone" | "folders" | "notify">;

export function ScheduleDialog({ schedule, onSaved, onClose }: ScheduleDialogProps): ReactNode {
  const [trpc, client, refresh, { email }] = [useTRPC(), useTRPCClient(), useRefresh(), usePerson()];
  const agents = useQuery(trpc.agents.list.queryOptions()).data?.filter(({ usable }) => usable) ?? [];
  const openFolders = useQuery(trpc.folders.list.queryOptions(undefined, { staleTime: 0 })).data?.items ?? [];
  const [draft, setDraft] = useState<Draft>(
    schedule ?? {
      name: "",
      agent: "",
      prompt: "",
      cron: "0 8 * * mon-fri",
      timeZone: browserTimeZone(),
      folders: [],
      notify: [email],
    },
  );
  const change = (some: Partial<Draft>): void => setDraft({ ...draft, ...some });
  const { name, prompt, cron, timeZone, folders, notify } = draft;
  const agent = draft.agent || ((agents.find(({ isDemo }) => !isDemo) ?? agents[0])?.name ?? "");
  const idOf = (address: string): string =>
    folders.find((mount) => mount.address === address)?.folderId ??
    openFolders.find((folder) => folder.address === address)?.id ??
    "";

  const save = useMutation({
    mutationFn() {
      const entry = {
        name,
        agent,
        prompt,
        cron,
        timeZone,
        enabled: schedule?.enabled,
        folders: folders.map(({ folderId, writable }) => ({ folderId, writable })),
        notify: notify.map((person) => person.trim()).filter(Boolean),
      };
      return schedule
        ? client.schedules.update.mutate({ ...entry, scheduleId: schedule.id })
        : client.schedules.create.mutate(entry);
    },
    onSuccess: ({ id }) => refresh().then(() => onSaved(id)),
  });

  return (
    <FormDialog
      title={schedule ? `Edit ${schedule.name}` : "New schedule"}
      description="It runs as you, with your permissions and your budget."
      submitLabel={schedule ? "Save" : "Create schedule"}
      canSubmit={[name, agent, prompt].every((text) => text.trim() !== "")}
      className="max-w-xl"
      {...{ work: save, onSubmit: save.mutate, onClose }}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input
            autoComplete="off"
            placeholder="Morning digest"
            value={name}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <Field label="Agent">
          <Select value={agent} onChange={({ target }) => change({ agent: target.value })}>
            {[...new Set([...agents.map((other) => other.name), agent])].map((option) => (
              <option key={option}>{option}</option>
            ))}
          </Select>
        </Field>
      </div>
      <Field label="Prompt" hint="The agent is also told its previous answer, so it can say what has changed.">
        <Textarea
          dir="auto"
          rows={3}
          className="field-sizing-content max-h-60 min-h-20"
          value={prompt}
          onChange={({ target }) => change({ prompt: target.value })}
        />
      </Field>
      <TimetableFields cron={cron} timeZone={timeZone} onChange={change} />
      <MountsField
        hint="Mounted in each run's thread."
        known={openFolders.map(({ address }) => address)}
        mounts={folders.map(({ address, writable }) => ({ folder: address, writable }))}
        onChange={(mounts) =>
          change({
            folders: mounts.map(({ folder, writable }) => ({ folderId: idOf(folder), address: folder, writable })),
          })
        }
      />
      <Field
        label="Notify"
        optional
        hint="They can read each run's thread, and get a link by mail if an admin has set that up."
      >
        <PeopleInput value={notify} onChange={(people) => change({ notify: people })} />
      </Field>
    </FormDialog>
  );
}
