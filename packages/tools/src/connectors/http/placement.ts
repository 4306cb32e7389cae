import { parametersOf } from "../json-schema";
import { type Endpoint, isRead } from "./definition";
import { parseTemplate, placeholdersIn } from "./path-template";
import { headerParametersOf } from "./tool-headers";

type Placement = Pick<Endpoint, "method" | "path" | "input" | "headers" | "bodyParameter" | "commaLists">;

interface Problem {
  path: string[];
  message: string;
}

/** What is wrong with where a tool sends its parameters, apart from its path. */
export function placementProblems(tool: Placement): Problem[] {
  const problems = [
    ...Object.entries(tool.headers ?? {}).map(([name, value]) => ({
      path: ["headers", name],
      message: headerProblem(tool, value),
    })),
    { path: ["bodyParameter"], message: bodyParameterProblem(tool) },
    ...(tool.commaLists ?? []).map((name) => ({ path: ["commaLists"], message: commaListProblem(tool, name) })),
  ];
  return problems.flatMap(({ path, message }) => (message ? { path, message } : []));
}

function absenceProblem({ input }: Placement, name: string): string | undefined {
  return Object.hasOwn(parametersOf(input), name) ? undefined : `The input has no parameter named "${name}". Add it.`;
}

function headerProblem(tool: Placement, value: string): string | undefined {
  if (!/[{}]/.test(value)) return undefined;
  const name = /^\{([^{}]+)\}$/.exec(value)?.[1];
  return name
    ? absenceProblem(tool, name)
    : "A tool's header is a fixed text, or one parameter alone, as in {version}.";
}

function bodyParameterProblem(tool: Placement): string | undefined {
  const { bodyParameter: name } = tool;
  if (name === undefined) return undefined;
  if (isRead(tool)) return "A GET has no body, so no parameter can be its body.";
  const placed = [...placeholdersIn(tool.path), ...headerParametersOf(tool)];
  if (placed.includes(name)) return `"${name}" is in the path or a header, so it cannot be the body too.`;
  const stray = Object.keys(parametersOf(tool.input)).find((other) => other !== name && !placed.includes(other));
  const advice = stray && `"${name}" is the whole body, so "${stray}" has no place. Name it in the path or a header.`;
  return absenceProblem(tool, name) ?? advice;
}

function commaListProblem(tool: Placement, name: string): string | undefined {
  const isInQuery = isRead(tool) || placeholdersIn(...parseTemplate(tool.path).pairs).includes(name);
  return (
    absenceProblem(tool, name) ?? (isInQuery ? undefined : `"${name}" is not in the query, as in ?${name}={${name}}.`)
  );
}
