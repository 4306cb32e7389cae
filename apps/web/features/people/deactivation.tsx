"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { useTRPCClient } from "@/ui/trpc";
import { type Detail, Part } from "./parts";
import { useRefresh } from "./use-refresh";

const actions = {
  deactivate: {
    verb: "Deactivate",
    done: "Deactivated",
    effect:
      "Their sign-ins, API tokens and links end at once, as do links that they made for others, and their runs stop. Their threads stay.",
  },
  remove: { verb: "Remove", done: "Removed", effect: "Their invitation stops working, and they leave the list." },
  erase: {
    verb: "Erase",
    done: "Erased",
    effect:
      "Their threads, folders, schedules, comments and account are erased, for good. Other people's threads and forks, the charges and the audit log stay.",
  },
  reactivate: {
    verb: "Reactivate",
    done: "Reactivated",
    effect: "Reactivating lets them sign in again. Old sign-ins and tokens stay ended.",
  },
};
type Action = keyof typeof actions;

export function Deactivation({ person, onRemoved }: { person: Detail; onRemoved(): void }): ReactNode {
  const { email, status } = person;
  const client = useTRPCClient();
  const refresh = useRefresh();
  const isSelf = usePerson().id === person.id;
  const [asked, setAsked] = useState<Action>();
  const act = useMutation({
    async mutationFn(action: Action): Promise<void> {
      if (action === "remove") await client.people.withdraw.mutate({ email }).then(onRemoved);
      else if (action === "erase") await client.people.erase.mutate({ email }).then(onRemoved);
      else await client.people.update.mutate({ email, active: action === "reactivate" });
      toast.success(`${actions[action].done} ${email}`);
      await refresh();
    },
    onError: (error, action) => action === "reactivate" && toast.error(messageOf(error)),
  });

  function ask(action: Action): void {
    act.reset();
    setAsked(action);
  }

  if (person.isLastAdmin) return <Part title="Access" hint="The last active admin cannot be deactivated." />;
  const { verb, effect } = actions[asked ?? "deactivate"];
  const isDeactivated = status === "deactivated";
  return (
    <Part
      title="Access"
      hint={isDeactivated ? actions.reactivate.effect : "Deactivating shuts them out at once, and can be undone."}
    >
      <div className="flex gap-2">
        {isDeactivated && (
          <Button loading={act.isPending && !asked} onClick={() => act.mutate("reactivate")}>
            Reactivate
          </Button>
        )}
        <Button className="text-wrong" onClick={() => ask(isDeactivated ? "erase" : "deactivate")}>
          {isDeactivated ? "Erase" : "Deactivate"}
        </Button>
        {status === "invited" && <Button onClick={() => ask("remove")}>Remove</Button>}
      </div>
      <ConfirmDialog
        open={asked !== undefined}
        onOpenChange={() => setAsked(undefined)}
        title={`${verb} ${isSelf ? "yourself" : email}?`}
        description={isSelf ? "You are signed out at once, and only another admin can let you back in." : effect}
        confirmLabel={verb}
        loading={act.isPending}
        error={act.error ? messageOf(act.error) : undefined}
        onConfirm={() => asked && act.mutate(asked)}
      />
    </Part>
  );
}
