import * as op from "@roundtrip/service";
import type { Route } from "./route";

const thread = "/threads/{threadId}";
const file = `${thread}/files/{path}`;
const run = "/runs/{runId}";

// biome-ignore format: a table reads best with one row a line
export const routes: Route[] = [
  { method: "post", path: "/threads", id: "createThread", operation: op.createThread, body: "json", summary: "Start a thread with an agent" },
  { method: "get", path: "/threads", id: "listThreads", operation: op.listThreads, summary: "List your threads, those shared with you, or everyone's" },
  { method: "get", path: thread, id: "getThread", operation: op.getThread, summary: "Get a thread" },
  { method: "patch", path: thread, id: "renameThread", operation: op.renameThread, body: "json", summary: "Rename a thread" },
  { method: "delete", path: thread, id: "deleteThread", operation: op.deleteThread, summary: "Delete a thread, with its files and requests" },
  { method: "post", path: `${thread}/shares`, id: "shareThread", operation: op.shareThread, body: "json", summary: "Share a thread with people or groups, or change their level" },
  { method: "delete", path: `${thread}/shares`, id: "unshareThread", operation: op.unshareThread, summary: "Take a share away, which ends its streams and stops its runs" },

  { method: "get", path: `${thread}/files`, id: "listFiles", operation: op.listFiles, summary: "List a thread's files" },
  { method: "put", path: file, id: "putFile", operation: op.putFile, body: "bytes", summary: "Upload or overwrite a file" },
  { method: "get", path: file, id: "getFile", operation: op.getFile, reply: "file", summary: "Download a file" },
  { method: "delete", path: file, id: "deleteFile", operation: op.deleteFile, summary: "Delete a file" },

  { method: "post", path: `${thread}/messages`, id: "sendMessage", operation: op.sendMessage, body: "json", headers: { idempotencyKey: "Idempotency-Key" }, summary: "Send a message, which starts a run or joins your unfinished one" },
  { method: "get", path: `${thread}/events`, id: "watchThread", operation: op.watchThread, reply: "events", headers: { after: "Last-Event-ID" }, summary: "Follow a thread's events" },

  { method: "get", path: run, id: "getRun", operation: op.getRun, summary: "Get a run" },
  { method: "post", path: `${run}/stop`, id: "stopRun", operation: op.stopRun, summary: "Stop a run" },
  { method: "post", path: `${run}/resume`, id: "resumeRun", operation: op.resumeRun, summary: "Resume a paused run, with its limits afresh" },
  { method: "post", path: `${run}/retry`, id: "retryRun", operation: op.retryRun, summary: "Start a new run from where a failed one ended" },
  { method: "post", path: `${run}/calls/{callId}/settle`, id: "settleCall", operation: op.settleCall, body: "json", summary: "Say whether an action of unknown outcome happened" },
  { method: "get", path: `${run}/requests/{n}/body`, id: "getRequestBody", operation: op.getRequestBody, reply: "bytes", summary: "Get the exact bytes of a run's nth request" },
  { method: "get", path: `${run}/requests/{n}/reply`, id: "getRequestReply", operation: op.getRequestReply, reply: "bytes", summary: "Get the provider's reply to it, as received" },

  { method: "get", path: "/approvals", id: "listApprovals", operation: op.listApprovals, summary: "List the calls that wait for your decision" },
  { method: "post", path: "/approvals/{approvalId}", id: "decideApproval", operation: op.decideApproval, body: "json", summary: "Approve or deny a call" },
  { method: "get", path: "/remembered-answers", id: "listRemembered", operation: op.listRemembered, summary: "List the remembered answers that you may revoke" },
  { method: "delete", path: "/remembered-answers/{answerId}", id: "revokeRemembered", operation: op.revokeRemembered, summary: "Revoke a remembered answer" },

  { method: "get", path: "/people", id: "listPeople", operation: op.listPeople, summary: "List people" },
  { method: "get", path: "/people/{email}", id: "getPerson", operation: op.getPerson, summary: "Get a person" },
  { method: "patch", path: "/people/{email}", id: "updatePerson", operation: op.updatePerson, body: "json", summary: "Change a person's role or groups, or deactivate or reactivate them" },
  { method: "post", path: "/people/{email}/link", id: "createLink", operation: op.createLink, summary: "Make a new invitation or password-reset link" },
  { method: "post", path: "/invitations", id: "invitePeople", operation: op.invitePeople, body: "json", summary: "Invite the people in a list" },
  { method: "patch", path: "/groups/{name}", id: "changeGroup", operation: op.changeGroup, body: "json", summary: "Add people to a group, or remove them" },
  { method: "get", path: "/tokens", id: "listTokens", operation: op.listTokens, summary: "List API tokens" },
  { method: "delete", path: "/tokens/{tokenId}", id: "revokeToken", operation: op.revokeToken, summary: "Revoke an API token" },

  { method: "get", path: "/usage", id: "getUsage", operation: op.getUsage, summary: "Add up spending over time, by person, group, agent or model" },
  { method: "get", path: "/usage/export", id: "exportUsageTable", operation: op.exportUsageTable, reply: "export", summary: "Export spending by person, group, agent or model as CSV" },
  { method: "get", path: "/usage/runs", id: "listCostliestRuns", operation: op.listCostliestRuns, summary: "List the costliest runs" },
  { method: "get", path: "/usage/charges/export", id: "exportCharges", operation: op.exportCharges, reply: "export", summary: "Export charges as CSV, one row a request" },

  { method: "get", path: "/audit", id: "listAudit", operation: op.listAudit, summary: "List the audit log, newest first" },
  { method: "get", path: "/audit/export", id: "exportAudit", operation: op.exportAudit, reply: "export", summary: "Export the audit log as CSV or JSON Lines" },

  { method: "get", path: "/rules", id: "listRules", operation: op.listRules, summary: "List the rules, with their warnings" },
  { method: "put", path: "/rules/{name}", id: "saveRule", operation: op.saveRule, body: "json", summary: "Create a rule, or replace the version that baseVersion names" },
  { method: "delete", path: "/rules/{name}", id: "removeRule", operation: op.removeRule, summary: "Remove a rule" },

  { method: "get", path: "/budgets/mine", id: "myBudgets", operation: op.myBudgets, summary: "See what is spent, held and left in each budget that applies to you" },
  { method: "get", path: "/budgets", id: "listBudgets", operation: op.listBudgets, summary: "List all budgets with their standings, and the organisation's calendar" },
  { method: "get", path: "/budgets/{name}/people", id: "listBudgetPeople", operation: op.listBudgetPeople, summary: "List each person's standing in a budget, the fullest first" },
  { method: "put", path: "/budgets/{name}", id: "saveBudget", operation: op.saveBudget, body: "json", summary: "Create a budget, or replace the version that baseVersion names" },
  { method: "delete", path: "/budgets/{name}", id: "removeBudget", operation: op.removeBudget, summary: "Remove a budget" },
  { method: "put", path: "/organisation", id: "saveOrganisation", operation: op.saveOrganisation, body: "json", summary: "Set the organisation's time zone and working days" },

  { method: "post", path: "/appeals", id: "makeAppeal", operation: op.makeAppeal, body: "json", summary: "Ask the admins for more of a budget that covers you" },
  { method: "get", path: "/appeals/mine", id: "myAppeals", operation: op.myAppeals, summary: "See what became of your latest appeal for each budget" },
  { method: "get", path: "/appeals", id: "listAppeals", operation: op.listAppeals, summary: "List the appeals that wait for an answer" },
  { method: "post", path: "/appeals/{appealId}/decline", id: "declineAppeal", operation: op.declineAppeal, body: "json", summary: "Decline an appeal" },
  { method: "get", path: "/top-ups", id: "listTopUps", operation: op.listTopUps, summary: "List the top-ups in force in one account of a budget, and get a suggested amount" },
  { method: "post", path: "/top-ups", id: "grantTopUp", operation: op.grantTopUp, body: "json", summary: "Add to one account of a budget until its window ends" },
  { method: "delete", path: "/top-ups/{topUpId}", id: "revokeTopUp", operation: op.revokeTopUp, summary: "Take a top-up back" },

  { method: "get", path: "/capacity", id: "getCapacity", operation: op.getCapacity, summary: "See how many workers are alive, and how many runs you may have going" },
];
