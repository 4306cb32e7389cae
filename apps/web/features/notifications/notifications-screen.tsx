"use client";

import { useQuery } from "@tanstack/react-query";
import { Mail, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/ui/notice";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { ChannelCard } from "./channel-card";
import { Deliveries } from "./deliveries";
import { MailForm, securityLabels } from "./mail-form";
import { WebhookForm } from "./webhook-form";

/** The address holds the view: `edit` names the open form, and `status` filters the deliveries. */
export function NotificationsScreen(): ReactNode {
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="@container mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
        <header className="flex flex-col gap-1">
          <h1 className="font-semibold text-title tracking-tight">Notifications</h1>
          <p className="text-text-2">
            These tell people who do not have Roundtrip open about approvals and budgets. A notice names the tool or the
            budget, and the person. It never holds arguments or anything else from a thread.
          </p>
        </header>
        <Channels />
        <Deliveries />
      </div>
    </div>
  );
}

function Channels(): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().notifications.channels.queryOptions());
  if (isPending) return <Skeleton className="h-36 rounded-lg" />;
  if (!data) return <ErrorState title="The settings did not load" error={error} onRetry={refetch} />;
  const { mail, webhook, publicUrl } = data;
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(publicUrl).hostname);
  return (
    <div className="flex flex-col gap-3">
      <div className="grid gap-3 @xl:grid-cols-2">
        <ChannelCard
          channel="mail"
          icon={Mail}
          title="Mail"
          purpose="Tells approvers and admins what waits for them, tells whoever asked how it ended, and warns when a budget runs low."
          stored={
            mail && {
              ...mail,
              lines: [`${mail.host}:${mail.port} · ${securityLabels[mail.security]}`, `From ${mail.from}`],
            }
          }
          form={<MailForm stored={mail} />}
        />
        <ChannelCard
          channel="webhook"
          icon={Webhook}
          title="Webhook"
          purpose="Posts each step of every approval, and news of budgets, to your own service, signed as Standard Webhooks specifies."
          stored={webhook && { ...webhook, lines: [webhook.url, "Signed as Standard Webhooks specifies"] }}
          form={<WebhookForm stored={webhook} />}
        />
      </div>
      {isLocal && (mail?.enabled || webhook?.enabled) && (
        <Notice tone="waiting">
          Links lead to {publicUrl}, which only this machine can open. Set ROUNDTRIP_URL to the address that people use.
        </Notice>
      )}
    </div>
  );
}
