import { isFree } from "@roundtrip/harness/views";
import { Pencil, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatRate, formatTokensShort } from "@/ui/format";
import { agentPath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { Table } from "@/ui/table";
import { type ModelPrice, rateKinds } from "./draft";

const wide = "max-md:hidden";

export function PriceTable({ models }: { models: ModelPrice[] }): ReactNode {
  const head = (
    <>
      <th>Model</th>
      <th className={cn("w-28", wide)}>Price</th>
      {rateKinds.map(({ kind, label }, index) => (
        <th key={kind} className={cn("w-18 text-right md:w-24", index > 1 && wide)}>
          {label}
        </th>
      ))}
      <th className="w-12">
        <span className="sr-only">Edit</span>
      </th>
    </>
  );
  return (
    <Table label="Prices" head={head} className="relative">
      {models.map((row) => (
        <Row key={row.model} row={row} />
      ))}
    </Table>
  );
}

function Row({ row }: { row: ModelPrice }): ReactNode {
  const { model, price } = row;
  const tier = price && !isFree(price) && price.longPrompt;
  return (
    <>
      <tr className="align-top">
        <th scope="row" className="font-normal wrap-anywhere">
          <p className="font-medium">{model}</p>
          <Uses row={row} />
          <p className="mt-1 md:hidden">
            <Source row={row} />
          </p>
        </th>
        <td className={wide}>
          <Source row={row} />
        </td>
        <RateCells price={price} />
        <td>
          <IconButton
            label={`Edit the price of ${model}`}
            className="-my-1 -ml-1"
            onClick={() => setSearchParams({ model })}
          >
            <Pencil />
          </IconButton>
        </td>
      </tr>
      {tier && (
        <tr className="border-t-0! align-top text-text-2 *:pt-0!">
          <th scope="row" className="font-normal">
            Prompts over {formatTokensShort(tier.aboveTokens)} tokens
          </th>
          <td className={wide} />
          <RateCells price={tier} />
          <td />
        </tr>
      )}
    </>
  );
}

function RateCells({ price }: Pick<ModelPrice, "price">): ReactNode {
  return rateKinds.map(({ kind }, index) => (
    <td key={kind} className={cn("text-right tabular-nums wrap-anywhere", index > 1 && wide)}>
      {price && !isFree(price) ? formatRate(price[kind]) : <span className="text-text-3">{price ? "Free" : "–"}</span>}
    </td>
  ));
}

function Uses({ row: { agents, budgets } }: { row: ModelPrice }): ReactNode {
  return (
    <div className="text-meta text-text-3">
      {agents.length + budgets.length === 0 && "No agent uses it"}
      {agents.map((agent, index) => (
        <span key={agent}>
          {index === 0 ? "Used by " : ", "}
          <Link href={agentPath(agent)} prefetch={false} className="rounded-sm text-text-2 hover:underline">
            {agent}
          </Link>
        </span>
      ))}
      {budgets.map((budget) => (
        <p key={budget}>The cheaper model of the budget “{budget}”</p>
      ))}
    </div>
  );
}

function Source({ row: { override, builtIn } }: { row: ModelPrice }): ReactNode {
  if (override) return <Badge tone="harness">{builtIn ? "Overridden" : "Your own"}</Badge>;
  if (builtIn) return <Badge>Built in</Badge>;
  return (
    <Badge tone="waiting">
      <TriangleAlert aria-hidden />
      No price
    </Badge>
  );
}
