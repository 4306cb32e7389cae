import type { MatcherName } from "@roundtrip/harness/policy";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Select } from "@/ui/field";
import { CodeInput, Remark } from "@/ui/form-parts";
import { NamesInput } from "@/ui/names-input";
import { AddButton, Row, SuggestInput } from "./form-row";
import { type ConditionRow, isRepeat, matchersFor, retyped, takesList } from "./rule-values";
import type { Argument, Review } from "./types";
import type { RuleForm } from "./use-rule-form";
import { matcherWords } from "./words";

type Side = "when" | "unless";

interface ConditionFieldsProps {
  form: RuleForm;
  /** From the schemas of the tools that the rule names. */
  known: Argument[];
  review: Review | undefined;
  isStrict: boolean;
}

export function ConditionFields({
  form: { values, base, change },
  known,
  review,
  isStrict,
}: ConditionFieldsProps): ReactNode {
  function add(side: Side): void {
    const only = known.length === 1 ? known[0] : undefined;
    const id = Math.max(-1, ...[...values[side], ...base[side]].map((row) => row.id)) + 1;
    const row = { id, argument: only?.name ?? "", matcher: matchersFor(only)[0] ?? "equals", texts: [], values: [] };
    change({ [side]: [...values[side], row] });
  }

  function rowsOf(side: Side): ReactNode {
    return values[side].map((row, index, rows) => {
      const isAbout = ({ path: [field, argument, matcher] }: Review["problems"][number]): boolean =>
        field === side &&
        (argument === undefined
          ? index === 0
          : argument === row.argument.trim() && (matcher ?? row.matcher) === row.matcher);
      const isBlank = !row.argument || row.values.length === 0;
      const problem = isRepeat(row, index, rows)
        ? "This condition is there twice. Keep one."
        : review?.problems.find(isAbout)?.message;
      return (
        <fieldset
          key={row.id}
          aria-label={`${side === "when" ? "Condition" : "Exception"} ${index + 1}`}
          className="flex min-w-0 flex-col gap-1.5"
        >
          <Condition
            row={row}
            known={known}
            onChange={(changed) =>
              change({ [side]: rows.flatMap((other) => (other === row ? (changed ?? []) : other)) })
            }
          />
          <Former row={row} was={base[side].find(({ id }) => id === row.id)} />
          {(isStrict || !isBlank) && <Remark problem={problem} warning={review?.warnings.find(isAbout)?.message} />}
        </fieldset>
      );
    });
  }

  const hasExceptions = values.unless.length > 0;
  const addException = <AddButton onClick={() => add("unless")}>{hasExceptions ? "And" : "Add exception"}</AddButton>;
  const caution = values.when.length + values.unless.length > 0 && (
    <p className="text-meta text-text-3">
      A value that is missing or cannot be evaluated counts as a match for ask and deny, and as none for allow.
    </p>
  );
  return (
    <>
      <Row label="When">
        {rowsOf("when")}
        <div className="flex items-center gap-3">
          {values.when.length === 0 && <span className="mr-auto text-text-3">Always</span>}
          <AddButton onClick={() => add("when")}>Add condition</AddButton>
          {!hasExceptions && addException}
        </div>
        {!hasExceptions && caution}
      </Row>
      {hasExceptions && (
        <Row label="Unless">
          {rowsOf("unless")}
          <div>{addException}</div>
          {caution}
        </Row>
      )}
    </>
  );
}

function Former({ row, was }: { row: ConditionRow; was: ConditionRow | undefined }): ReactNode {
  const textOf = ({ argument, matcher, texts }: ConditionRow): string =>
    `${argument} ${matcherWords[matcher]} ${texts.join(", ")}`;
  return was && textOf(was) !== textOf(row) && <p className="truncate text-meta text-text-3">Was: {textOf(was)}</p>;
}

interface ConditionProps {
  row: ConditionRow;
  known: Argument[];
  /** Null removes the row. */
  onChange(row: ConditionRow | null): void;
}

function Condition({ row, known, onChange }: ConditionProps): ReactNode {
  const find = (name: string): Argument | undefined => known.find((candidate) => candidate.name === name.trim());
  const argument = find(row.argument);

  function chooseArgument(name: string): void {
    const fitting = matchersFor(find(name));
    const keepsMatcher = !find(name) || (row.texts.length > 0 && fitting.includes(row.matcher));
    onChange(
      retyped(
        { ...row, argument: name, matcher: keepsMatcher ? row.matcher : (fitting[0] ?? row.matcher) },
        find(name),
      ),
    );
  }

  return (
    <div className="grid grid-cols-[minmax(0,1.3fr)_minmax(0,1fr)_minmax(0,1fr)_auto] items-start gap-1.5">
      <SuggestInput
        label="Argument"
        placeholder="Argument"
        suggestions={known.map(({ name, types }) => ({ name, note: types.join(", ") }))}
        value={row.argument}
        onChange={chooseArgument}
      />
      <Select
        aria-label="Matcher"
        className={cn(takesList(row.matcher) && "col-span-2")}
        value={row.matcher}
        onChange={({ target }) => onChange(retyped({ ...row, matcher: target.value as MatcherName }, argument))}
      >
        {[...new Set([...matchersFor(argument), row.matcher])].map((matcher) => (
          <option key={matcher} value={matcher}>
            {matcherWords[matcher]}
          </option>
        ))}
      </Select>
      <div className={cn("min-w-0", takesList(row.matcher) && "col-span-3 row-start-2")}>
        <Operand row={row} argument={argument} onChange={(texts) => onChange(retyped({ ...row, texts }, argument))} />
      </div>
      <IconButton
        label="Remove condition"
        size="sm"
        className="col-start-4 row-start-1 mt-1"
        onClick={() => onChange(null)}
      >
        <X />
      </IconButton>
    </div>
  );
}

const examples: [RegExp, string][] = [
  [/under/i, "Folders, such as reports"],
  [/glob/i, "Patterns, such as *.csv"],
  [/host/i, "Hosts, such as *.example.com"],
];

function Operand({
  row: { matcher, texts },
  argument,
  onChange,
}: {
  row: ConditionRow;
  argument: Argument | undefined;
  onChange(texts: string[]): void;
}): ReactNode {
  const isFlag = matcher === "present" || argument?.types.join() === "boolean";
  const choices = (isFlag ? [true, false] : argument?.choices)?.map(String);
  if (takesList(matcher)) {
    const placeholder = examples.find(([pattern]) => pattern.test(matcher))?.[1] ?? "Values, with Enter after each";
    return (
      <NamesInput
        aria-label="Values"
        placeholder={placeholder}
        suggestions={choices?.map((name) => ({ name }))}
        value={texts}
        onChange={onChange}
      />
    );
  }
  const [text = ""] = texts;
  if (!choices)
    return (
      <CodeInput
        aria-label="Value"
        placeholder="Value"
        className="placeholder:font-sans"
        value={text}
        onChange={({ target }) => onChange([target.value])}
      />
    );
  return (
    <Select aria-label="Value" value={text} onChange={({ target }) => onChange([target.value])}>
      {[...new Set([...choices, text])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || "Choose"}
        </option>
      ))}
    </Select>
  );
}
