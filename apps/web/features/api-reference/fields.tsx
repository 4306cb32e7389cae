import type { ReactNode } from "react";
import type { JsonSchema } from "@/server/rest/route";

export function Fields({ schema }: { schema: JsonSchema }): ReactNode {
  const { properties = {}, required = [] } = schema;
  return (
    <ul className="flex flex-col gap-1.5">
      {Object.entries(properties).map(([name, field]) => (
        <FieldRow key={name} name={name} schema={asSchema(field)} remark={required.includes(name) ? "" : "optional"} />
      ))}
    </ul>
  );
}

export function FieldRow({ name, schema, remark }: { name: string; schema: JsonSchema; remark: string }): ReactNode {
  const usual = schema.default === undefined ? "" : `default ${JSON.stringify(schema.default)}`;
  return (
    <li className="wrap-anywhere">
      <code className="mr-2 font-medium font-mono">{name}</code>
      <span className="font-mono text-meta text-text-2">{typeOf(schema)}</span>
      <span className="ml-2 text-meta text-text-3">{[remark, usual].filter(Boolean).join(", ")}</span>
      {schema.description && (
        <p className="text-text-2">
          <Prose text={schema.description} />
        </p>
      )}
      {objectsIn(schema).map((object) => (
        <div key={JSON.stringify(object)} className="mt-1.5 border-l pl-3">
          <Fields schema={object} />
        </div>
      ))}
    </li>
  );
}

/** Descriptions mark their code as Markdown does. */
export function Prose({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]+)`|[^`]+/g)].map(({ 0: plain, 1: code, index }) =>
    code ? (
      <code key={index} className="font-mono text-meta">
        {code}
      </code>
    ) : (
      plain
    ),
  );
}

function asSchema(schema: unknown): JsonSchema {
  return typeof schema === "object" && schema !== null ? (schema as JsonSchema) : {};
}

function typeOf(schema: JsonSchema): string {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return [...new Set(alternatives.map(typeOf))].join(" | ");
  return schema.type === "array"
    ? `list of ${typeOf(asSchema(schema.items))}`
    : [schema.type ?? "any value"].flat().join(" | ");
}

function objectsIn(schema: JsonSchema): JsonSchema[] {
  if (schema.properties) return [schema];
  return (schema.anyOf ?? schema.oneOf ?? (schema.items ? [asSchema(schema.items)] : [])).flatMap(objectsIn);
}
