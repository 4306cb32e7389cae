import { isFileRule } from "@roundtrip/harness/policy";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Input } from "@/ui/field";
import { Checkbox, Remark } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { GroupsInput } from "@/ui/groups-input";
import { limits } from "@/ui/limits";
import { NamesInput } from "@/ui/names-input";
import { PeopleInput } from "@/ui/people-input";
import { Segmented } from "@/ui/segmented";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { CircumstanceFields } from "./circumstance-fields";
import { ConditionFields } from "./condition-fields";
import { EffectLabel, effects } from "./effect-label";
import { AddButton, Row, SuggestInput } from "./form-row";
import type { Overview, Review } from "./types";
import type { RuleForm } from "./use-rule-form";
import { listOf } from "./words";

interface RuleFieldsProps {
  form: RuleForm;
  overview: Overview;
  review: Review | undefined;
  /** Also speaks of what is still blank, which would only nag before the first save. */
  isStrict: boolean;
  /** Present while the rule can still be named. */
  fallbackName: string | undefined;
}

export function RuleFields({ form, overview, review, isStrict, fallbackName }: RuleFieldsProps): ReactNode {
  const { values, change } = form;
  const pattern = useSettled(values.tool.trim(), limits.searchDelayMs);
  const { data: described } = useQuery(
    useTRPC().rules.tool.queryOptions({ pattern }, { placeholderData: keepPreviousData }),
  );
  const remarkAt = (...path: string[]): ReactNode => {
    const at = (findings: Review["problems"] = []): string | undefined =>
      findings.find((finding) => path.every((step, index) => finding.path[index] === step))?.message;
    return <Remark problem={at(review?.problems)} warning={at(review?.warnings)} />;
  };
  const options = effects.map((value) => ({
    value,
    label: <EffectLabel effect={value} className={value === values.effect ? "" : "text-inherit"} />,
  }));

  return (
    <div className="flex flex-col gap-2.5 p-4">
      {fallbackName !== undefined && (
        <Row label="Name">
          <Input
            aria-label="Name"
            autoComplete="off"
            placeholder={fallbackName}
            value={values.name}
            onChange={({ target }) => change({ name: target.value })}
          />
          {remarkAt("name")}
        </Row>
      )}
      <Row label="Effect">
        <Segmented label="Effect" value={values.effect} options={options} onChange={(effect) => change({ effect })} />
        {remarkAt("effect")}
        {values.effect === "ask" && (!isFileRule(values) || values.onlyIfAllowed) && (
          <Checkbox
            label="Only if another rule allows the call"
            checked={values.onlyIfAllowed ?? false}
            onChange={(isChecked) => change({ onlyIfAllowed: isChecked || undefined })}
          />
        )}
        {remarkAt("onlyIfAllowed")}
      </Row>
      <Row label="Tool">
        <SuggestInput
          label="Tool"
          placeholder="A tool, or a pattern with *"
          suggestions={overview.tools.map(({ name, source }) => ({ name, note: source }))}
          value={values.tool}
          onChange={(tool) => change({ tool })}
        />
        {pattern.includes("*") && described && described.tools.length > 0 && (
          <p className="text-meta text-text-3 wrap-anywhere">
            {formatCount(described.tools.length, "tool")} today: {listOf(described.tools)}
          </p>
        )}
        {(isStrict || values.tool) && remarkAt("tool")}
      </Row>
      <ConditionFields form={form} known={described?.arguments ?? []} review={review} isStrict={isStrict} />
      <AudienceFields form={form} remarkAt={remarkAt} />
      <Row label="Agents">
        <NamesInput
          aria-label="Agents"
          placeholder="All agents"
          suggestions={overview.agents.map((name) => ({ name }))}
          value={values.agents}
          onChange={(agents) => change({ agents })}
        />
        {remarkAt("agents")}
      </Row>
      <CircumstanceFields form={form} fetches={described?.fetches ?? false} remarkAt={remarkAt} />
      {values.effect === "ask" && (
        <Row label="Approvers">
          <GroupsInput
            aria-label="Approvers"
            placeholder="The person who asked"
            value={values.approvers}
            onChange={(approvers) => change({ approvers })}
          />
          <p className="text-meta text-text-3">
            {values.approvers.length > 0
              ? "Any one member decides, but never the person who asked."
              : "People approve their own calls. Add a group to need a second person."}
          </p>
          {remarkAt("approvers")}
          <Checkbox
            label="The answer may be remembered"
            checked={values.remember}
            onChange={(remember) => change({ remember })}
          />
        </Row>
      )}
      <Row label="Reason">
        <Input
          aria-label="Reason"
          autoComplete="off"
          placeholder="Shown to the person, the approvers and the model"
          value={values.reason}
          onChange={({ target }) => change({ reason: target.value })}
        />
        {remarkAt("reason")}
      </Row>
    </div>
  );
}

function AudienceFields({
  form: { values, change },
  remarkAt,
}: {
  form: RuleForm;
  remarkAt(...path: string[]): ReactNode;
}): ReactNode {
  const { groups, users, except } = values;
  const [hasPeople, setHasPeople] = useState(false);
  const [hasExcept, setHasExcept] = useState(false);
  // Once shown, a field stays, so that it does not vanish under the caret when it is emptied.
  if (users.length > 0 && !hasPeople) setHasPeople(true);
  if (except.groups.length + except.users.length > 0 && !hasExcept) setHasExcept(true);
  return (
    <>
      <Row label="For">
        <GroupsInput
          aria-label="For groups"
          placeholder={users.length > 0 ? "Add a group" : "Everyone"}
          value={groups}
          onChange={(names) => change({ groups: names })}
        />
        {remarkAt("groups")}
        {hasPeople && (
          <PeopleInput aria-label="For people" value={users} onChange={(names) => change({ users: names })} />
        )}
        {remarkAt("users")}
        <div className="flex gap-3 empty:hidden">
          {!hasPeople && <AddButton onClick={() => setHasPeople(true)}>Add people</AddButton>}
          {!hasExcept && <AddButton onClick={() => setHasExcept(true)}>Leave someone out</AddButton>}
        </div>
      </Row>
      {hasExcept && (
        <Row label="Except">
          <GroupsInput
            aria-label="Except groups"
            value={except.groups}
            onChange={(names) => change({ except: { ...except, groups: names } })}
          />
          <PeopleInput
            aria-label="Except people"
            value={except.users}
            onChange={(names) => change({ except: { ...except, users: names } })}
          />
          {remarkAt("except")}
        </Row>
      )}
    </>
  );
}
