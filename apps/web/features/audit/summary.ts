import { inlineArguments, revealHidden } from "@roundtrip/harness/views";
import { limits } from "../../ui/limits";
import { differs, type FieldChange } from "./changes";

const leading = ["arguments", "note", "rule › name"];

function rankOf({ field }: FieldChange): number {
  return leading.includes(field) ? leading.indexOf(field) : leading.length;
}

/** An entry in one line: what a person would look for first, and no ids. */
export function summarize(fields: FieldChange[], isChange: boolean): string {
  return fields
    .filter((change) => (differs(change) || leading.includes(change.field)) && !/^(id|[a-z]+Id)$/.test(change.field))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, limits.auditFieldsShownMax)
    .map((change) => revealHidden(phraseOf(change, isChange)))
    .join(" · ");
}

/** Short values are spelt out, and long ones only named, unless they lead. */
function phraseOf({ field, before, after }: FieldChange, isChange: boolean): string {
  const value = after ?? before ?? "";
  if (field === "arguments") {
    return (isChange ? "changed to " : "") + (inlineArguments(value, limits.auditValueShownCharsMax) || "no arguments");
  }
  if (leading.includes(field)) return `${field.split(" ")[0]}: ${value}`;
  const text = isChange ? `${before ?? "none"} → ${after ?? "none"}` : value;
  return text.length > limits.auditValueShownCharsMax ? field : `${field}: ${text}`;
}
