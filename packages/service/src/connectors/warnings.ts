import { harnessLimits } from "@roundtrip/harness";
import { clashesWith, credentialsIn, parametersOf, schemaWarnings } from "@roundtrip/tools";
import { headerParametersOf } from "@roundtrip/tools/browser";
import { type Remark, within } from "../config/remarks";
import type { AnyConnectorEntry } from "./entry";
import type { ConnectorEntry } from "./schema";

type ToolEntry = ConnectorEntry["tools"][number];

const credentialName = /auth|key|token|secret|password/i;

/** What is valid about a connector, but will not do what its author expects. Paths start within the entry. */
export function connectorWarnings(entry: AnyConnectorEntry): Remark[] {
  if (entry.kind === "mcp") return headerWarnings(entry.headers ?? {});
  const remarks = [
    ...headerWarnings(entry.headers ?? {}),
    ...entry.tools.flatMap((tool, index) => within(["tools", index], toolWarnings(tool))),
  ];
  if (entry.tools.length === 0) remarks.push({ path: ["tools"], message: "This connector has no tools." });
  return remarks;
}

export function toolWarnings({
  description,
  input,
  path,
  headers = {},
  bodyParameter,
}: Pick<ToolEntry, "description" | "input" | "path" | "headers" | "bodyParameter">): Remark[] {
  const remarks: Remark[] = within(["input"], schemaWarnings(input));
  if (!description) {
    remarks.push({ path: ["description"], message: "This tool has no description, so the model must guess its use." });
  }
  const elsewhere = [bodyParameter, ...headerParametersOf({ headers })];
  const unplaced = Object.keys(parametersOf(input)).filter((name) => !elsewhere.includes(name));
  for (const name of clashesWith(path, unplaced)) {
    const message = `The path sets "${name}" in its query, so a call that gives it is refused. Remove one of the two.`;
    remarks.push({ path: ["input", "properties", name], message });
  }
  if (/[?&][\w-]*(api[_-]?key|token|secret|password)=[^{&]/i.test(path)) {
    const message =
      "A path is stored in the clear and is not masked. Put the credential in a header, if the API allows.";
    remarks.push({ path: ["path"], message });
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!credentialName.test(name) || value.startsWith("{")) continue;
    const message = "A tool's header is stored in the clear and is not masked. Put a credential among the connector's.";
    remarks.push({ path: ["headers", name], message });
  }
  return remarks;
}

export function headerWarnings(headers: NonNullable<ConnectorEntry["headers"]>): Remark[] {
  const { secretCharsMin } = harnessLimits;
  return Object.entries(headers).flatMap(([name, value]) => {
    if (value === null || !credentialName.test(name)) return [];
    if (credentialsIn({ [name]: value }).every(({ length }) => length >= secretCharsMin)) return [];
    const message = `This credential has under ${secretCharsMin} characters, too few to be masked if an answer repeats it.`;
    return [{ path: ["headers", name], message }];
  });
}
