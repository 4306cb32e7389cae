import { isFileRule } from "@roundtrip/harness/policy";
import type { ReactNode } from "react";
import { Select } from "@/ui/field";
import { Row } from "./form-row";
import { RuleValues } from "./rule-values";
import type { RuleForm } from "./use-rule-form";

interface CircumstanceFieldsProps {
  form: RuleForm;
  /** One of the rule's tools fetches a web address. */
  fetches: boolean;
  remarkAt(...path: string[]): ReactNode;
}

/** The conditions that are not on arguments. One that means nothing for the rule's tools shows only while it is set. */
export function CircumstanceFields({
  form: { values, change },
  fetches,
  remarkAt,
}: CircumstanceFieldsProps): ReactNode {
  const namesSeveral = values.tool.includes("*") && !isFileRule(values);
  return (
    <>
      <Row label="Threads">
        <Select
          aria-label="Threads"
          value={String(values.afterUntrusted ?? "")}
          onChange={({ target }) => change({ afterUntrusted: flagOf(target.value) })}
        >
          <option value="">Any thread</option>
          <option value="true">Only after untrusted content</option>
          <option value="false">Only before untrusted content</option>
        </Select>
      </Row>
      {(namesSeveral || values.outside !== undefined) && (
        <Row label="Calls">
          <Select
            aria-label="Calls"
            value={String(values.outside ?? "")}
            onChange={({ target }) => change({ outside: flagOf(target.value) })}
          >
            <option value="">Any call</option>
            <option value="true">Only actions on other systems</option>
            <option value="false">All but actions on other systems</option>
          </Select>
          {remarkAt("outside")}
        </Row>
      )}
      {(fetches || values.address) && (
        <Row label="Address">
          <Select
            aria-label="Address"
            value={values.address ?? ""}
            onChange={({ target }) => change({ address: RuleValues.shape.address.parse(target.value || undefined) })}
          >
            <option value="">Any address, or none</option>
            <option value="unsupplied">Only one that nobody supplied</option>
            <option value="supplied">Only one that a person or page supplied</option>
          </Select>
          {remarkAt("address")}
        </Row>
      )}
    </>
  );
}

function flagOf(choice: string): boolean | undefined {
  return choice ? choice === "true" : undefined;
}
