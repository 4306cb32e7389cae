export function newThreadPath(agent: string): string {
  return `/?${new URLSearchParams({ agent })}`;
}

/** Proposes caps if there are none, on the way to a new thread with `agent`. */
export function firstBudgetsPath(agent: string): string {
  return `/setup?${new URLSearchParams({ agent })}`;
}

export function agentPath(agent: string, version?: number): string {
  return `/agents?${new URLSearchParams({ agent, ...(version !== undefined && { version: String(version) }) })}`;
}

export function connectorPath(connector: string): string {
  return `/admin/connectors?${new URLSearchParams({ connector })}`;
}

/** The sign-in page, set to come back to `returnPath`. */
export function signInPath(returnPath: string): string {
  return returnPath === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: returnPath })}`;
}

export function rulePath(rule: string, version?: number): string {
  return `/admin/permissions?${new URLSearchParams({ rule, ...(version !== undefined && { version: String(version) }) })}`;
}

export function threadPath(threadId: string): string {
  return `/threads/${threadId}`;
}

/** The thread, with the run's first request open in its panel. */
export function runPath(threadId: string, runId: string): string {
  return `${threadPath(threadId)}?${new URLSearchParams({ panel: "requests", request: `${runId}.1` })}`;
}

export function personPath(person: string): string {
  return `/admin/people?${new URLSearchParams({ person })}`;
}

export function approvalPath(approval: string): string {
  return `/approvals?${new URLSearchParams({ approval })}`;
}

export const rememberedPath = "/approvals?remembered";
