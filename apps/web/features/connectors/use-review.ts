import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { limits } from "@/ui/limits";
import { type Outputs, useTRPCClient } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { type ConnectorValues, type ToolValues, toHeaders, toToolEntry } from "./connector-values";
import { asMap } from "./parameters";

type Findings = Outputs["connectors"]["reviewTool"];
export type Finding = Findings["problems"][number];
export type ToolRules = Outputs["connectors"]["review"]["tools"][number];

export const reviewKey = "connector-review";

export interface Review extends Findings {
  /** The first problem with the field at `path`, or with anything in it. */
  problemAt(...path: string[]): string | undefined;
  warningAt(...path: string[]): string | undefined;
}

/** `isStrict` also reports the fields that are still blank, which would only nag before the first save. */
export function useToolReview(tool: ToolValues, isStrict: boolean): Review {
  const client = useTRPCClient();
  const reviewed = useReviewed(toToolEntry(tool), (draft) => client.connectors.reviewTool.mutate(draft));
  return reviewOf(reviewed, isStrict);
}

export function useConnectorReview(
  { name, baseUrl, headers, tools }: ConnectorValues,
  isStrict: boolean,
): Review & { rulesOf(tool: ToolValues): ToolRules | undefined } {
  const client = useTRPCClient();
  const typed = { name, baseUrl, headers: toHeaders(headers), toolNames: tools.map((tool) => tool.name) };
  const reviewed = useReviewed(typed, (draft) => client.connectors.review.mutate(draft));
  return {
    ...reviewOf(reviewed, isStrict),
    rulesOf: (tool) => reviewed?.findings.tools[reviewed.draft.toolNames.indexOf(tool.name)],
  };
}

/** The server's findings on the draft as it was when typing last paused. Saving checks it again in any case. */
function useReviewed<Draft, Found>(
  typed: Draft,
  review: (draft: Draft) => Promise<Found>,
): { draft: Draft; findings: Found } | undefined {
  const settled = useSettled(JSON.stringify(typed), limits.reviewDelayMs);
  const draft: Draft = JSON.parse(settled);
  return useQuery({
    queryKey: [reviewKey, settled],
    queryFn: async () => ({ draft, findings: await review(draft) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
}

function reviewOf(reviewed: { draft: unknown; findings: Findings } | undefined, isStrict: boolean): Review {
  const isBlank = ({ path }: Finding): boolean =>
    path.includes("") || path.reduce((value, step) => asMap(value)[step], reviewed?.draft) === "";
  const problems = reviewed?.findings.problems.filter((finding) => isStrict || !isBlank(finding)) ?? [];
  const warnings = reviewed?.findings.warnings.filter(({ path }) => !path.includes("")) ?? [];
  return {
    problems,
    warnings,
    problemAt: (...path) => findingsAt(problems, ...path)[0]?.message,
    warningAt: (...path) => findingsAt(warnings, ...path)[0]?.message,
  };
}

export function findingsAt(findings: Finding[], ...path: string[]): Finding[] {
  return findings.filter((finding) => path.every((step, index) => finding.path[index] === step));
}
