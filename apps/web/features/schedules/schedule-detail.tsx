import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Button, IconButton } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Fact } from "@/ui/facts";
import { limits } from "@/ui/limits";
import { PaneHeader } from "@/ui/pane-header";
import { RemoveButton } from "@/ui/remove-button";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { Firings } from "./firings";
import { ScheduleDialog } from "./schedule-dialog";
import { useRefresh } from "./use-refresh";
import { momentIn, type Schedule, timetableInWords } from "./words";

const onError = (error: unknown): unknown => toast.error(messageOf(error));

export function ScheduleDetail({ scheduleId }: { scheduleId: string }): ReactNode {
  const { data, error, isPending, refetch } = useQuery(
    useTRPC().schedules.get.queryOptions({ scheduleId }, { refetchInterval: limits.schedulesPollMs }),
  );
  if (isPending) return <ListSkeleton label="Loading the schedule" className="flex-1" />;
  if (!data) return <ErrorState error={error} onRetry={refetch} className="flex-1" />;
  const { name, prompt, cron, timeZone, agent, owner, folders, notify } = data;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <PaneHeader list="schedules" title={name}>
        <Actions schedule={data} />
      </PaneHeader>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
          <p
            dir="auto"
            className="whitespace-pre-wrap rounded-lg border bg-subtle px-4 py-3 text-reading wrap-anywhere"
          >
            {prompt}
          </p>
          <dl className="divide-y rounded-lg border">
            <Fact term="When">
              {timetableInWords(cron)} <span className="text-text-3">({timeZone})</span>
            </Fact>
            <Fact term="Next">
              <NextTime schedule={data} />
            </Fact>
            <Fact term="Agent">{agent}</Fact>
            <Fact term="Runs as">{owner}</Fact>
            <Fact term="Folders">
              {folders
                .map(({ address, writable }) => `${address} (${writable ? "writable" : "read-only"})`)
                .join(", ") || "None"}
            </Fact>
            <Fact term="Notifies">{notify.join(", ") || "Only its owner, if a run fails or pauses"}</Fact>
          </dl>
          <Firings schedule={data} />
        </div>
      </div>
    </div>
  );
}

function useRights({ owner }: Schedule): { isOwner: boolean; mayHalt: boolean } {
  const { email, role } = usePerson();
  return { isOwner: owner === email, mayHalt: owner === email || role === "admin" };
}

function NextTime({ schedule }: { schedule: Schedule }): ReactNode {
  const { id: scheduleId, enabled, nextAt, timeZone } = schedule;
  const { isOwner, mayHalt } = useRights(schedule);
  const flip = useMutation(useTRPC().schedules.switch.mutationOptions({ onSuccess: useRefresh(), onError }));
  return (
    <div className="flex items-center justify-between gap-3">
      {nextAt ? momentIn(timeZone, nextAt) : "Switched off"}
      {(enabled ? mayHalt : isOwner) && (
        <Button
          size="sm"
          className="-my-1"
          loading={flip.isPending}
          onClick={() => flip.mutate({ scheduleId, enabled: !enabled })}
        >
          {enabled ? "Switch off" : "Switch on"}
        </Button>
      )}
    </div>
  );
}

function Actions({ schedule }: { schedule: Schedule }): ReactNode {
  const { id: scheduleId, name } = schedule;
  const [trpc, router, refresh] = [useTRPC(), useRouter(), useRefresh()];
  const { isOwner, mayHalt } = useRights(schedule);
  const [isEditing, setIsEditing] = useState(false);
  const close = (): void => setIsEditing(false);
  const run = useMutation(trpc.schedules.run.mutationOptions({ onSuccess: refresh, onError }));
  const removal = useMutation(
    trpc.schedules.delete.mutationOptions({
      onSuccess() {
        router.replace("/schedules");
        void refresh();
      },
    }),
  );
  return (
    <div className="ml-auto flex gap-1.5">
      {isOwner && (
        <>
          <Button loading={run.isPending} onClick={() => run.mutate({ scheduleId })}>
            <Play />
            Run now
          </Button>
          <IconButton label="Edit the schedule" variant="secondary" onClick={() => setIsEditing(true)}>
            <Pencil />
          </IconButton>
        </>
      )}
      {mayHalt && (
        <RemoveButton
          label="Remove the schedule"
          name={name}
          description="It starts no more runs. The threads of its past runs stay."
          removal={{ ...removal, mutate: () => removal.mutate({ scheduleId }) }}
        />
      )}
      {isEditing && <ScheduleDialog schedule={schedule} onSaved={close} onClose={close} />}
    </div>
  );
}
