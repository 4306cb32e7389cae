// Browsers import this file too, so it imports nothing.

/** No admin's connector may take these names, so a tool that has one is always the demo's. */
export const demoConnectorNames: readonly string[] = ["demo-shop", "demo-messages", "demo-stock"];

/** The group that the demo's rule asks. It has no members: the stand-in answers for it. */
export const demoApprovers = "demo-finance";

/** Plays finance, so that a visitor on their own can see a second person decide. `id` is its name in journals. */
export const demoStandIn = { id: "demo-stand-in", label: "Finance (demo stand-in)" } as const;

/** `tool` is the name that rules use. */
export function isDemoTool(tool: string): boolean {
  return demoConnectorNames.some((connector) => tool.startsWith(`${connector}.`));
}

/** Whether the stand-in answers this ask. One that names any other group is for that group's real members. */
export function isForStandIn(tool: string, approvers: readonly string[] = []): boolean {
  return isDemoTool(tool) && approvers.length > 0 && approvers.every((group) => group === demoApprovers);
}
