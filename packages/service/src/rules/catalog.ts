import { demoAgent } from "@roundtrip/demo";
import { fileSubjects, isFileRule, ruleNameOf, rulesOn, type Subject, subjectOf, type Tool } from "@roundtrip/harness";
import { builtInTools, memoryWorkspace, type ToolPorts, type ToolSet, toolSets } from "@roundtrip/tools";
import { allConnectors, toolSetOf } from "../connectors/lookup";
import { describedTools } from "../connectors/tools";
import { demoToolSpecs, hasDemo } from "../demo/catalog";
import type { Db } from "../platform/service";
import { type Signature, signatureOf } from "./arguments";

/** Something that a rule can name: a tool, or reading or writing files. */
export interface KnownSubject extends Subject {
  /** Where it comes from, in a word or two. */
  source: string;
  signature: Signature;
  /** The tool, with an empty workspace. Its calls can be prepared, but not run. */
  inert?: Tool;
  /** No other agent can be given it. */
  onlyAgent?: string;
}

export interface Catalog {
  /** What agents can be given. */
  toolSets: ToolSet[];
  subjects: KnownSubject[];
}

const fileSignature: Signature = {
  arguments: [{ name: "path", types: ["string"], choices: null, description: "Relative to the workspace." }],
  open: [],
};

export async function readCatalog(db: Db): Promise<Catalog> {
  const connectors = await allConnectors(db);
  const ofConnectors = connectors.flatMap(describedTools);
  const ofDemo = (await hasDemo(db)) ? demoToolSpecs.map((spec) => ({ ...spec, name: spec.ruleName })) : [];
  return {
    toolSets: [...toolSets, ...connectors.map(toolSetOf)],
    subjects: [
      ...fileSubjects.map((tool) => ({ tool, source: "Workspace", signature: fileSignature })),
      ...ofConnectors.map((tool) => known(tool, "Connector")),
      ...ofDemo.map((tool) => ({ ...known(tool, "Demo"), onlyAgent: demoAgent.name })),
      ...builtInTools(["*"], inertPorts()).map((tool) => known(tool, "Built in")),
    ],
  };
}

/** With every port, so that rules can be written for a tool before it is set up. */
function inertPorts(): ToolPorts {
  const network = { resolve: neverRun, dial: neverRun, proxyFor: () => undefined };
  return {
    workspace: memoryWorkspace(),
    subagents: { start: neverRun, collect: neverRun },
    web: { network, privateHosts: [], searchUrl: "https://search.invalid" },
  };
}

function neverRun(): Promise<never> {
  return Promise.reject(new Error("The catalog's tools are never run."));
}

function known(described: Omit<Tool, "run">, source: string): KnownSubject {
  const inert: Tool = { ...described, run: neverRun };
  return {
    tool: ruleNameOf(inert),
    fileKinds: inert.fileKinds,
    source,
    signature: signatureOf(inert.inputSchema),
    inert,
  };
}

/** Those whose arguments a rule on this pattern reads. */
export function subjectsNamedBy(pattern: string, { subjects }: Pick<Catalog, "subjects">): KnownSubject[] {
  return subjects.filter(({ tool }) => rulesOn([{ tool: pattern }], tool).length > 0);
}

/** The rules that have a say in a subject's calls: those that name it, and those on what it does to files. */
export function rulesBearingOn<Some extends { tool: string }>(rules: readonly Some[], subject: Subject): Some[] {
  const names = [subject.tool, ...(subject.fileKinds ?? []).map(subjectOf)];
  return [...new Set(names.flatMap((name) => rulesOn(rules, name)))];
}

/** These, and the rules on `read_file`, which stand in where no file rule speaks of reading. */
export function rulesDeciding<Some extends { tool: string }>(rules: readonly Some[], subject: Subject): Some[] {
  const standIns = fileKindsIn(subject)?.includes("read") ? rulesOn(rules, "read_file") : [];
  return [...new Set([...rulesBearingOn(rules, subject), ...standIns])];
}

export function fileKindsIn({ tool, fileKinds }: Subject): Subject["fileKinds"] {
  return tool === "files:read" ? ["read"] : fileKinds;
}

/** Whether an agent with these tools can make a call that the subject is about. */
export function isWithin({ tool }: Subject, toolNames: ReadonlySet<string>, { subjects }: Catalog): boolean {
  if (!isFileRule({ tool })) return toolNames.has(tool);
  return subjects.some(
    (other) => toolNames.has(other.tool) && other.fileKinds?.map(subjectOf).some((it) => it === tool),
  );
}
