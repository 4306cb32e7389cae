import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Section } from "@/ui/form-parts";
import { formatTokens } from "@/ui/format";
import { agentPath } from "@/ui/paths";
import { ErrorState, Skeleton } from "@/ui/states";
import { Table } from "@/ui/table";
import { useTRPC } from "@/ui/trpc";
import { formatAmount } from "./words";

export function RunLimits(): ReactNode {
  return (
    <Section title="For each run" hint="Set on the agent. A run pauses at its limit, and Continue grants it afresh.">
      <Agents />
    </Section>
  );
}

function Agents(): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().agents.list.queryOptions());
  if (isPending) return <Skeleton className="h-20 rounded-lg" />;
  if (!data) return <ErrorState title="The agents did not load" error={error} onRetry={refetch} />;
  const agents = data.filter(({ isDemo }) => !isDemo);
  if (agents.length === 0)
    return <p className="rounded-lg border px-3 py-2.5 text-text-3">No agent uses a real model yet.</p>;
  const none = <span className="text-text-3">No limit</span>;
  const head = ["Agent", "Dollars", "Tokens", "Requests"].map((label) => <th key={label}>{label}</th>);
  return (
    <Table
      label="Limits for each run"
      head={head}
      className="max-h-96 tabular-nums wrap-anywhere [&_:is(td,th)+*]:text-right"
    >
      {agents.map(({ name, limits: { usd, tokens, requests } }) => (
        <tr key={name}>
          <td>
            <Link href={agentPath(name)} className="font-medium underline decoration-control underline-offset-2">
              {name}
            </Link>
          </td>
          <td>{usd === undefined ? none : formatAmount(usd * 1e6, "usd")}</td>
          <td>{tokens === undefined ? none : formatTokens(tokens)}</td>
          <td>{formatTokens(requests)}</td>
        </tr>
      ))}
    </Table>
  );
}
