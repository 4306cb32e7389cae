"use client";

import { useQuery } from "@tanstack/react-query";
import { RefreshCw, Settings2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { ConnectorAgents } from "@/features/connectors/connector-agents";
import { Ago } from "@/features/people/parts";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Section } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { ListSkeleton } from "@/ui/states";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { CredentialList } from "./credential-list";
import { McpRules } from "./mcp-rules";
import { McpTools } from "./mcp-tools";
import { SettingsDialog } from "./settings-form";
import { ToolReview } from "./tool-review";
import { type McpConnector, useChange } from "./use-change";

export function McpPane({ connector }: { connector: McpConnector }): ReactNode {
  const { name, server, problem, checkedAt, credentials, tools } = connector;
  const client = useTRPCClient();
  const check = useChange(() => client.mcp.check.mutate({ name }), { inOrder: false });
  const [isEditing, setEditing] = useState(false);
  const own = useQuery(useTRPC().credentials.list.queryOptions()).data?.filter((each) => each.connector === name) ?? [];
  const canCheck = credentials === "shared" || own.some(({ status }) => status !== "none");
  const isDue = canCheck && checkedAt === null && check.isIdle;
  useEffect(() => void (isDue && check.mutate()), [isDue, check.mutate]);

  const usable = tools.filter((tool) => tool.choice && tool.state === "accepted" && !tool.problem);
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-reading flex-col gap-7 px-4 py-6">
        <section aria-label="Server" className="flex flex-col gap-3">
          <div className="flex flex-wrap items-start gap-x-4 gap-y-3">
            <Whereabouts connector={connector} />
            <div className="flex gap-2">
              <Button disabled={!canCheck} loading={check.isPending} onClick={() => check.mutate()}>
                <RefreshCw />
                Check again
              </Button>
              <Button onClick={() => setEditing(true)}>
                <Settings2 />
                Settings
              </Button>
            </div>
          </div>
          {!connector.hasReadableSecrets && (
            <Notice tone="wrong">
              Its secrets were stored under another ROUNDTRIP_SECRET, so every call fails. Enter them again.
            </Notice>
          )}
          {check.error && <Notice tone="wrong">{messageOf(check.error)}</Notice>}
          {problem && !check.isPending && <Notice tone="wrong">Its tools could not be listed. {problem}</Notice>}
        </section>
        {own.length > 0 && (
          <Section
            title="Your credentials"
            hint={`Each person gives their own; ${formatCount(connector.peopleCount, "person has", "people have")}. Yours are used to list the tools.`}
          >
            <CredentialList credentials={own} />
          </Section>
        )}
        {!server && check.isPending && <ListSkeleton label="Listing the server's tools" className="px-0" />}
        <ToolReview connector={connector} />
        {server && <McpTools connector={connector} />}
        <McpRules connector={name} tools={usable} />
        <ConnectorAgents connector={{ ...connector, tools: usable }} />
      </div>
      {isEditing && (
        <SettingsDialog
          connector={connector}
          onSaved={() => canCheck && check.mutate()}
          onClose={() => setEditing(false)}
        />
      )}
    </div>
  );
}

function Whereabouts({
  connector: { url, command, args, server, checkedAt, untrusted },
}: {
  connector: McpConnector;
}): ReactNode {
  return (
    <div className="flex min-w-0 grow basis-64 flex-col gap-1">
      <p className="font-mono wrap-anywhere">{url ?? [command, ...args].join(" ")}</p>
      <p className="text-meta text-text-3 wrap-anywhere">
        {untrusted && (
          <Badge tone="waiting" className="mr-2">
            Untrusted
          </Badge>
        )}
        {server && `${server.name} ${server.version} · protocol ${server.protocol} · `}
        {checkedAt ? (
          <>
            checked <Ago moment={checkedAt} />
          </>
        ) : (
          "Not yet checked"
        )}
      </p>
    </div>
  );
}
