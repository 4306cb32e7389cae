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

export function agentTestsPath(agent: string): string {
  return `${agentPath(agent)}&tab=tests`;
}

export function folderPath(folder: string): string {
  return `/folders?${new URLSearchParams({ folder })}`;
}

export function schedulePath(schedule: string): string {
  return `/schedules?${new URLSearchParams({ schedule })}`;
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

export function threadExportUrl(threadId: string, format: string): string {
  return `/api/v1/threads/${threadId}/export?${new URLSearchParams({ format })}`;
}

/** A request of a run, and what to show of it. */
export interface RunPlace {
  request: number;
  tab?: "readable" | "changes" | "raw" | "reply";
  /** Its place among the request's blocks, from 0. */
  block?: number;
  /** The id of a call that the request's reply made. */
  call?: string;
}

/** The run in the inspector. */
export function runPath(runId: string, place?: RunPlace): string {
  const given = Object.entries(place ?? {}).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, `${value}`]],
  );
  return `/runs/${runId}${place ? `?${new URLSearchParams(given)}` : ""}`;
}

export function comparePath(left: string, right: string): string {
  return `/runs/compare?${new URLSearchParams({ left, right })}`;
}

export function personPath(person: string): string {
  return `/admin/people?${new URLSearchParams({ person })}`;
}

export function approvalPath(approval: string): string {
  return `/approvals?${new URLSearchParams({ approval })}`;
}

export const rememberedPath = "/approvals?remembered";
