import { Plus, TriangleAlert } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { DraftMark } from "@/ui/form-drafts";
import { formatTokens } from "@/ui/format";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState } from "@/ui/states";
import { Table } from "@/ui/table";
import { EffectLabel } from "./effect-label";
import { limits } from "./limits";
import { Filter, offsetIn, Pager } from "./list-controls";
import { openNewRule, RuleLink } from "./rule-link";
import type { ListedRule } from "./types";
import { drafts } from "./use-rule-form";
import { describeApprovers, describeAudience, describeWhen } from "./words";

function textOf({ rule }: ListedRule): string {
  const { name, tool, effect, reason, approvers } = rule;
  const parts = [
    name,
    tool,
    effect,
    reason,
    describeWhen(rule, "whole"),
    describeAudience(rule, "whole"),
    ...approvers,
  ];
  return parts.join("\n").toLowerCase();
}

export function RuleList({ rules, selected }: { rules: ListedRule[]; selected: string | undefined }): ReactNode {
  const params = useSearchParams();
  const sought = (params.get("q") ?? "").trim().toLowerCase();
  const warned = rules.filter(({ warnings }) => warnings.length > 0);
  const onlyWarned = params.has("warned") && warned.length > 0;
  const found = (onlyWarned ? warned : rules).filter((listed) => !sought || textOf(listed).includes(sought));
  const wanted = offsetIn(params, "from");
  const window = { offset: wanted < found.length ? wanted : 0, total: found.length, pageSize: limits.rulesPerPage };

  return (
    <section aria-label="Rules" className="flex flex-col gap-3">
      <header className="flex flex-wrap items-center justify-end gap-2">
        <h2 className="mr-auto font-semibold text-heading">
          Rules <span className="ml-1 font-normal text-text-3 tabular-nums">{formatTokens(rules.length)}</span>
        </h2>
        <Pager noun="rules" offsetParam="from" window={window} />
        {warned.length > 0 && (
          <Button
            aria-pressed={onlyWarned}
            className="h-8 text-waiting aria-pressed:bg-waiting-soft"
            onClick={() => setSearchParams({ warned: onlyWarned ? null : "1", from: null })}
          >
            <TriangleAlert />
            {warned.length} with warnings
          </Button>
        )}
        <Filter label="Filter rules" param="q" offsetParam="from" />
        <Button className="h-8" onClick={() => openNewRule()}>
          <Plus />
          New rule
          <DraftMark drafts={drafts} name="" />
        </Button>
      </header>
      {found.length === 0 ? (
        <EmptyState
          className="rounded-lg border"
          title={rules.length > 0 ? "No rule matches the filter" : "There are no rules"}
          description={
            rules.length > 0 ? "Try part of a name, a tool or a group." : "Every call is denied until a rule allows it."
          }
        />
      ) : (
        <Table label="Rules" head={head} className="[&_table_:is(th,td)]:py-1.5">
          {found.slice(window.offset, window.offset + window.pageSize).map((listed) => (
            <RuleRow key={listed.rule.name} listed={listed} isSelected={listed.rule.name === selected} />
          ))}
        </Table>
      )}
    </section>
  );
}

const wide = "@max-2xl:hidden";

const head = (
  <>
    <th scope="col" className="@2xl:w-[19%]">
      Rule
    </th>
    <th scope="col" className="w-20">
      Effect
    </th>
    <th scope="col" className="@2xl:w-[20%]">
      Tool
    </th>
    <th scope="col" className={wide}>
      When
    </th>
    <th scope="col" className={cn(wide, "w-[18%]")}>
      For
    </th>
    <th scope="col" className={cn(wide, "w-30 text-right")}>
      Decided, 30 days
    </th>
  </>
);

function RuleRow({
  listed: { rule, decided, warnings },
  isSelected,
}: {
  listed: ListedRule;
  isSelected: boolean;
}): ReactNode {
  return (
    <>
      <tr className={cn("relative align-top wrap-anywhere", isSelected ? "bg-selected" : "hover:bg-subtle")}>
        <td>
          <RuleLink
            name={rule.name}
            aria-current={isSelected || undefined}
            className="no-underline after:absolute after:inset-0"
          />
          <DraftMark drafts={drafts} name={rule.name} />
        </td>
        <td>
          <EffectLabel effect={rule.effect} className="flex" />
        </td>
        <td>
          <code>{rule.tool}</code>
        </td>
        <td className={wide}>
          {describeWhen(rule) || <span className="text-text-3">Always</span>}
          {rule.effect === "ask" && (
            <span className="block text-meta text-text-3">
              {rule.approvers.length > 0 ? `Approved by ${describeApprovers([rule.approvers])}` : "Self-approved"}
            </span>
          )}
        </td>
        <td className={cn(wide, "text-text-2")}>{describeAudience(rule)}</td>
        <td className={cn(wide, "text-right text-text-2 tabular-nums")}>{formatTokens(decided)}</td>
      </tr>
      {warnings.length > 0 && (
        <tr className="border-t-0!">
          <td colSpan={3} className={cn("text-meta text-waiting wrap-anywhere", !isSelected && "pt-0!")}>
            <span className="flex w-[calc(100cqw-4rem)] gap-1.5">
              <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 size-3 shrink-0" />
              {warnings.slice(0, limits.namesShownMax).join(" ")}
            </span>
          </td>
        </tr>
      )}
    </>
  );
}
