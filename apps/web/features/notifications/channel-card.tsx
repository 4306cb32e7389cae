import { useMutation } from "@tanstack/react-query";
import { type LucideIcon, Send, Trash2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { ConfirmDialog, Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { setSearchParams } from "@/ui/search-params";
import { type Inputs, useTRPC } from "@/ui/trpc";
import { closeForm } from "./channel-form";
import { useRefresh } from "./use-refresh";

type Channel = Inputs["notifications"]["test"]["channel"];

interface ChannelCardProps {
  channel: Channel;
  icon: LucideIcon;
  title: string;
  purpose: string;
  stored: { enabled: boolean; lines: string[] } | null;
  form: ReactNode;
}

export function ChannelCard({ channel, icon: Icon, title, purpose, stored, form }: ChannelCardProps): ReactNode {
  const isEditing = useSearchParams().get("edit") === channel;
  const test = useMutation(useTRPC().notifications.test.mutationOptions({ onSettled: useRefresh() }));
  const problem = test.error ? messageOf(test.error) : test.data?.problem;

  function edit(): void {
    test.reset();
    setSearchParams({ edit: channel });
  }

  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3 rounded-lg border p-3.5">
      <header className="flex items-center gap-2">
        <Icon aria-hidden className="size-3.5 text-text-3" />
        <h2 className="flex-1 font-medium text-heading">{title}</h2>
        <Badge tone={stored?.enabled ? "environment" : "neutral"}>{stored?.enabled ? "On" : "Off"}</Badge>
      </header>
      <div className="text-text-2 wrap-anywhere">
        {(stored?.lines ?? [purpose]).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
      <div className="flex gap-2">
        <Button onClick={edit}>{stored ? "Edit" : "Set up"}</Button>
        {stored && (
          <>
            <Button loading={test.isPending} onClick={() => test.mutate({ channel })}>
              <Send />
              Send a test
            </Button>
            <RemoveChannel channel={channel} />
          </>
        )}
      </div>
      {stored && (problem || test.data) && (
        <Notice tone={problem ? "wrong" : "environment"}>
          {problem ??
            (test.data?.recipient
              ? `The server accepted a mail to ${test.data.recipient}.`
              : "The receiver accepted it.")}
        </Notice>
      )}
      <Dialog open={isEditing} onOpenChange={closeForm} title={title} description={purpose}>
        {form}
      </Dialog>
    </section>
  );
}

function RemoveChannel({ channel }: { channel: Channel }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const remove = useMutation(useTRPC().notifications.remove.mutationOptions({ onSettled: useRefresh() }));
  const label = `Remove the ${channel} settings`;
  return (
    <>
      <IconButton label={label} className="ml-auto" onClick={() => setConfirming(true)}>
        <Trash2 />
      </IconButton>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`${label}?`}
        description="The stored credential goes too, and notices that are waiting are not sent. To keep the settings, switch the channel off instead."
        confirmLabel="Remove"
        loading={remove.isPending}
        error={remove.error ? messageOf(remove.error) : undefined}
        onConfirm={() => remove.mutate({ channel })}
      />
    </>
  );
}
