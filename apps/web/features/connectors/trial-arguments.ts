import { isJson } from "@roundtrip/harness/views";
import type { JsonSchema } from "@roundtrip/tools/browser";
import { asMap } from "./parameters";

export interface TrialField {
  name: string;
  description: string;
  isRequired: boolean;
  /** Whether what is typed is the value itself. Anything else is typed as JSON. */
  isText: boolean;
  choices: string[];
  placeholder: string;
}

const examples: Record<string, string> = {
  date: "2030-12-31",
  "date-time": "2030-12-31T09:00:00Z",
  array: '["one", "two"]',
  object: '{"key": "value"}',
};

export function fieldsOf(schema: JsonSchema, pathParameters: string[]): TrialField[] {
  const required = [schema.required, pathParameters].flat();
  return Object.entries(asMap(schema.properties)).map(([name, property]) => {
    const { type, format, description, enum: allowed = type === "boolean" ? [true, false] : [] } = asMap(property);
    const isText = [type].flat().includes("string");
    return {
      name,
      description: typeof description === "string" ? description : "",
      isRequired: required.includes(name),
      isText,
      choices: [allowed].flat().map((choice) => (isText ? String(choice) : JSON.stringify(choice))),
      placeholder: examples[String(format ?? type)] ?? "",
    };
  });
}

/** Written as text, because a long number would lose digits on its way through a value. Blank fields are left out. */
export function toInputText(fields: TrialField[], typed: ReadonlyMap<string, string>): string {
  const members = fields.flatMap(({ name, isText }) => {
    const text = typed.get(name);
    return text ? `${JSON.stringify(name)}:${!isText && isJson(text) ? text : JSON.stringify(text)}` : [];
  });
  return `{${members.join(",")}}`;
}
