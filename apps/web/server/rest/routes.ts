import * as op from "@roundtrip/service";
import type { Route } from "./route";

const thread = "/threads/{threadId}";
const folder = "/folders/{folderId}";
const run = "/runs/{runId}";
const schedule = "/schedules/{scheduleId}";

// biome-ignore format: a table reads best with one row a line
export const sections: Record<string, Route[]> = {
  Threads: [
    { method: "get", path: "/agents", id: "listAgents", operation: op.paged(op.listAgents), summary: "List the agents, with the models that you may pick" },
    { method: "get", path: "/agents/{name}", id: "getAgent", operation: op.getAgent, summary: "Get an agent, with its versions" },
    { method: "post", path: "/threads", id: "createThread", operation: op.createThread, body: "json", summary: "Start a thread with an agent" },
    { method: "get", path: "/threads", id: "listThreads", operation: op.listThreads, summary: "List your threads, those shared with you, or everyone's" },
    { method: "get", path: thread, id: "getThread", operation: op.getThread, summary: "Get a thread" },
    { method: "patch", path: thread, id: "renameThread", operation: op.renameThread, body: "json", summary: "Rename a thread" },
    { method: "delete", path: thread, id: "deleteThread", operation: op.deleteThread, summary: "Delete a thread, with its files and requests" },
    { method: "post", path: `${thread}/messages`, id: "sendMessage", operation: op.sendMessage, body: "json", headers: { idempotencyKey: "Idempotency-Key" }, summary: "Send a message, which starts a run or joins your unfinished one" },
    { method: "get", path: `${thread}/events`, id: "watchThread", operation: op.watchThread, reply: "events", headers: { after: "Last-Event-ID" }, summary: "Follow a thread's events" },
    { method: "put", path: `${thread}/model`, id: "pickModel", operation: op.pickModel, body: "json", summary: "Pick the thread's model and effort" },
    { method: "get", path: `${thread}/outlook`, id: "getOutlook", operation: op.getOutlook, summary: "See which models the next message may go to, and their prices" },
    { method: "post", path: `${thread}/shares`, id: "shareThread", operation: op.shareThread, body: "json", summary: "Share a thread with people or groups, or change their level" },
    { method: "delete", path: `${thread}/shares`, id: "unshareThread", operation: op.unshareThread, summary: "Take a share away, which ends its streams and stops its runs" },
    { method: "get", path: `${thread}/export`, id: "exportThread", operation: op.exportThread, reply: "export", summary: "Export a thread as JSON Lines or Markdown" },
    { method: "post", path: "/imports", id: "importThread", operation: op.importThread, body: "bytes", summary: "Import a thread export or a Claude Code transcript, to be read only" },
  ],
  Runs: [
    { method: "get", path: "/runs", id: "listRuns", operation: op.listRuns, summary: "List or search the runs that you may see, newest first" },
    { method: "get", path: "/runs/export", id: "exportRuns", operation: op.exportRuns, reply: "export", summary: "Export the runs that pass a filter, one complete request a line" },
    { method: "get", path: "/runs/choices", id: "listRunChoices", operation: op.listRunChoices, summary: "See what the filters on runs can offer" },
    { method: "get", path: run, id: "getRun", operation: op.getRun, summary: "Get a run" },
    { method: "post", path: `${run}/stop`, id: "stopRun", operation: op.stopRun, summary: "Stop a run" },
    { method: "post", path: `${run}/resume`, id: "resumeRun", operation: op.resumeRun, summary: "Resume a paused run, with its limits afresh" },
    { method: "post", path: `${run}/retry`, id: "retryRun", operation: op.retryRun, summary: "Start a new run from where a failed one ended" },
    { method: "post", path: `${run}/calls/{callId}/settle`, id: "settleCall", operation: op.settleCall, body: "json", summary: "Say whether an action of unknown outcome happened" },
    { method: "get", path: "/capacity", id: "getCapacity", operation: op.getCapacity, summary: "See how many workers are alive, and how many runs you may have going" },
  ],
  Files: [
    ...fileRoutes(thread, { noun: "", without: ["folderId", "version"] }),
    { method: "get", path: `${thread}/changes`, id: "listChanges", operation: op.paged(op.listChanges), summary: "List the runs that changed a thread's files, newest first" },
    { method: "get", path: `${run}/changes`, id: "getRunChanges", operation: op.getRunChanges, summary: "Get what a run changed, as diffs" },
    { method: "post", path: `${run}/undo`, id: "undoRun", operation: op.undoRun, body: "json", summary: "Put back the files that a run changed" },
  ],
  Folders: [
    { method: "post", path: "/folders", id: "createFolder", operation: op.createFolder, body: "json", summary: "Make a folder for yourself or one of your groups" },
    { method: "get", path: "/folders", id: "listFolders", operation: op.paged(op.listFolders), summary: "List the folders that are open to you" },
    { method: "get", path: folder, id: "getFolder", operation: op.getFolder, summary: "Get a folder" },
    { method: "delete", path: folder, id: "deleteFolder", operation: op.deleteFolder, summary: "Delete a folder, with every version of its files" },
    ...fileRoutes(folder, { noun: "Folder", without: ["threadId"] }),
    { method: "get", path: `${folder}/versions`, id: "listVersions", operation: op.listVersions, summary: "List the versions of a folder's files, newest first" },
    { method: "post", path: `${folder}/restore`, id: "restoreVersion", operation: op.restoreVersion, body: "json", summary: "Save an earlier version of a file as the newest" },
    { method: "get", path: `${thread}/mounts`, id: "listMounts", operation: op.paged(op.listMounts), summary: "List a thread's mounted folders that are open to you" },
    { method: "put", path: `${thread}/mounts/{folderId}`, id: "mountFolder", operation: op.mountFolder, body: "json", summary: "Mount a folder in a thread, read-only or writable" },
    { method: "delete", path: `${thread}/mounts/{folderId}`, id: "unmountFolder", operation: op.unmountFolder, summary: "Unmount a folder" },
  ],
  Approvals: [
    { method: "get", path: "/approvals", id: "listApprovals", operation: op.listApprovals, summary: "List the calls that wait for your decision" },
    { method: "get", path: "/approvals/inbox", id: "getInbox", operation: op.getInbox, summary: "See what waits for you, what you wait for, and what was lately decided" },
    { method: "get", path: "/approvals/news", id: "getApprovalNews", operation: op.getApprovalNews, summary: "Count what waits for you, and get what has lately happened" },
    { method: "get", path: "/approvals/{approvalId}", id: "getApproval", operation: op.getApproval, summary: "Get an approval, with its answer" },
    { method: "get", path: "/approvals/{approvalId}/background", id: "getApprovalBackground", operation: op.getApprovalBackground, summary: "See what led up to a call that you may decide" },
    { method: "get", path: "/approvals/{approvalId}/changes", id: "getApprovalChanges", operation: op.getApprovalChanges, summary: "See what an open call would do to files, or get {}" },
    { method: "post", path: "/approvals/{approvalId}", id: "decideApproval", operation: op.decideApproval, body: "json", summary: "Approve or deny a call" },
    { method: "get", path: "/remembered-answers", id: "listRemembered", operation: op.listRemembered, summary: "List the remembered answers that you may revoke" },
    { method: "delete", path: "/remembered-answers/{answerId}", id: "revokeRemembered", operation: op.revokeRemembered, summary: "Revoke a remembered answer" },
  ],
  Schedules: [
    { method: "get", path: "/schedules", id: "listSchedules", operation: op.listSchedules, summary: "List your schedules or, for reviewers and admins, everyone's" },
    { method: "post", path: "/schedules", id: "createSchedule", operation: op.createSchedule, body: "json", summary: "Run a prompt on a timetable" },
    { method: "get", path: schedule, id: "getSchedule", operation: op.getSchedule, summary: "Get a schedule" },
    { method: "put", path: schedule, id: "updateSchedule", operation: op.updateSchedule, body: "json", summary: "Replace a schedule" },
    { method: "patch", path: schedule, id: "switchSchedule", operation: op.switchSchedule, body: "json", summary: "Switch a schedule on or off" },
    { method: "delete", path: schedule, id: "deleteSchedule", operation: op.deleteSchedule, summary: "Delete a schedule. Its threads stay" },
    { method: "post", path: `${schedule}/run`, id: "runSchedule", operation: op.runSchedule, summary: "Run a schedule now" },
    { method: "get", path: `${schedule}/firings`, id: "listFirings", operation: op.listFirings, summary: "List the times that a schedule came due, newest first" },
    { method: "get", path: "/timetable", id: "previewTimetable", operation: op.previewTimetable, summary: "See when a timetable would next come due" },
  ],
  Inspector: [
    { method: "get", path: `${run}/trace`, id: "inspectRun", operation: op.inspectRun, summary: "Get a run's requests, calls and times, as the inspector shows them" },
    { method: "get", path: `${run}/findings`, id: "listFindings", operation: op.listFindings, summary: "List what went wrong in a run, with blame, evidence and cost" },
    { method: "get", path: `${run}/sightings`, id: "findPhrase", operation: op.findPhrase, summary: "Find which of the thread's requests held a phrase, and what removed it" },
    { method: "get", path: `${run}/twin`, id: "findTwin", operation: op.findTwin, summary: "Find the run that is most worth comparing with, or get {}" },
    { method: "get", path: `${run}/requests/{n}`, id: "getRequest", operation: op.getRequest, summary: "Get a request's verified hash and size" },
    { method: "get", path: `${run}/requests/{n}/body`, id: "getRequestBody", operation: op.getRequestBody, reply: "bytes", summary: "Get the exact bytes of a run's nth request" },
    { method: "get", path: `${run}/requests/{n}/reply`, id: "getRequestReply", operation: op.getRequestReply, reply: "bytes", summary: "Get the provider's reply to it, as received" },
    { method: "get", path: `${run}/requests/{n}/blocks`, id: "getSentRequest", operation: op.getSentRequest, summary: "Get a request's blocks in outline, and its changes since the one before" },
    { method: "get", path: `${run}/requests/{n}/blocks/{index}`, id: "getBlock", operation: op.getBlock, summary: "Get one block of a request, whole" },
    { method: "get", path: `${run}/requests/{n}/events`, id: "getStep", operation: op.paged(op.getStep), summary: "List the run's events from one request up to its next" },
    { method: "get", path: `${run}/images/{sha256}`, id: "getRunImage", operation: op.getRunImage, reply: "file", summary: "Download a picture that the model was shown" },
  ],
  Review: [
    { method: "get", path: `${run}/ratings`, id: "listRatings", operation: op.paged(op.listRatings), summary: "List the thumbs and notes on a run's answer" },
    { method: "get", path: `${thread}/ratings`, id: "listMyRatings", operation: op.paged(op.listMyRatings), summary: "List your own thumbs in a thread" },
    { method: "put", path: `${run}/rating`, id: "rateRun", operation: op.rateRun, body: "json", summary: "Give a run's answer a thumb and a note, or take yours back" },
    { method: "post", path: `${run}/review`, id: "markReviewed", operation: op.markReviewed, summary: "Take a run's thumbs down out of the review queue" },
    { method: "get", path: `${run}/comments`, id: "listComments", operation: op.paged(op.listComments), summary: "List the comments on a run's requests" },
    { method: "post", path: `${run}/requests/{n}/comments`, id: "addComment", operation: op.addComment, body: "json", summary: "Comment on a request" },
    { method: "delete", path: `${run}/comments/{commentId}`, id: "deleteComment", operation: op.deleteComment, summary: "Delete a comment" },
  ],
  Context: [
    { method: "get", path: `${thread}/context`, id: "getContext", operation: op.getContext, summary: "See what the next request will hold, by size" },
    { method: "post", path: `${thread}/context/edits`, id: "editContext", operation: op.editContext, body: "json", summary: "Pin, drop, replace, add a note, clear or restore" },
    { method: "post", path: `${thread}/context/compact`, id: "compactContext", operation: op.compactContext, summary: "Start a run that compacts the context now" },
    { method: "post", path: `${thread}/instructions`, id: "acceptInstructions", operation: op.acceptInstructions, body: "json", summary: "Accept an AGENTS.md or CLAUDE.md that a tool wrote" },
    { method: "get", path: "/instructions", id: "getInstructions", operation: op.getInstructions, summary: "Get the organisation's standing instructions, and your own" },
    { method: "put", path: "/instructions/mine", id: "saveMyInstructions", operation: op.saveMyInstructions, body: "json", summary: "Set your own standing instructions" },
    { method: "put", path: "/instructions/organisation", id: "saveOrganisationInstructions", operation: op.saveOrganisationInstructions, body: "json", summary: "Set the organisation's standing instructions" },
  ],
  "Forks and tests": [
    { method: "get", path: `${run}/fork`, id: "getForkOptions", operation: op.getForkOptions, summary: "See what a fork from one request could change" },
    { method: "post", path: `${run}/fork`, id: "forkRun", operation: op.forkRun, body: "json", summary: "Start a new thread that sends one of a run's requests again, with changes" },
    { method: "post", path: `${run}/tests`, id: "saveTest", operation: op.saveTest, body: "json", summary: "Save a run as a test for its agent" },
    { method: "get", path: "/agents/{agent}/tests", id: "listTests", operation: op.listTests, summary: "List an agent's tests, with their latest rounds" },
    { method: "post", path: "/agents/{agent}/rounds", id: "runTests", operation: op.runTests, body: "json", summary: "Run an agent's tests, as it is or with a draft or another model" },
    { method: "delete", path: "/tests/{testId}", id: "deleteTest", operation: op.deleteTest, summary: "Delete a test, with its trials" },
  ],
  Account: [
    { method: "get", path: "/me", id: "getMe", operation: op.me, summary: "See whom your token acts for" },
    { method: "get", path: "/me/account", id: "getAccount", operation: op.getAccount, summary: "See how you can sign in" },
    { method: "put", path: "/me/password", id: "changePassword", operation: op.changePassword, body: "json", summary: "Change your password" },
    { method: "get", path: "/me/credentials", id: "listCredentials", operation: op.paged(op.listCredentials), summary: "List the connectors that take credentials of your own" },
    { method: "put", path: "/me/credentials/{connector}", id: "saveCredential", operation: op.saveCredential, body: "json", summary: "Give a connector your own token" },
    { method: "post", path: "/me/credentials/{connector}/sign-in", id: "beginCredential", operation: op.beginCredential, summary: "Get the address at which you sign in to a connector" },
    { method: "post", path: "/me/credentials", id: "finishCredential", operation: op.finishCredential, body: "json", summary: "Finish that sign-in with the issuer's answer, as the page that it redirects to does" },
    { method: "delete", path: "/me/credentials/{connector}", id: "removeCredential", operation: op.removeCredential, summary: "Erase your token or sign-in for a connector" },
    { method: "get", path: "/oauth-client.json", id: "getOAuthClient", operation: op.getOAuthClient, summary: "Describe this service to an MCP server's OAuth issuer" },
    { method: "get", path: "/tokens", id: "listTokens", operation: op.paged(op.listTokens), summary: "List API tokens" },
    { method: "delete", path: "/tokens/{tokenId}", id: "revokeToken", operation: op.revokeToken, summary: "Revoke an API token" },
    { method: "get", path: "/directory", id: "getDirectory", operation: op.getDirectory, summary: "Get the people and groups that you can name" },
  ],
  Usage: [
    { method: "get", path: "/usage", id: "getUsage", operation: op.getUsage, summary: "Add up spending over time, by person, group, agent or model" },
    { method: "get", path: "/usage/export", id: "exportUsageTable", operation: op.exportUsageTable, reply: "export", summary: "Export spending by person, group, agent or model as CSV" },
    { method: "get", path: "/usage/runs", id: "listCostliestRuns", operation: op.listCostliestRuns, summary: "List the costliest runs" },
    { method: "get", path: "/usage/charges/export", id: "exportCharges", operation: op.exportCharges, reply: "export", summary: "Export charges as CSV, one row a request" },
  ],
  Budgets: [
    { method: "get", path: "/budgets/mine", id: "myBudgets", operation: op.paged(op.myBudgets), summary: "See what is spent, held and left in each budget that applies to you" },
    { method: "get", path: "/budgets", id: "listBudgets", operation: op.paged(op.listBudgets), summary: "List all budgets with their standings, and the organisation's calendar" },
    { method: "get", path: "/budgets/{name}/people", id: "listBudgetPeople", operation: op.listBudgetPeople, summary: "List each person's standing in a budget, the fullest first" },
    { method: "put", path: "/budgets/{name}", id: "saveBudget", operation: op.saveBudget, body: "json", summary: "Create a budget, or replace the version that baseVersion names" },
    { method: "delete", path: "/budgets/{name}", id: "removeBudget", operation: op.removeBudget, summary: "Remove a budget" },
    { method: "post", path: "/appeals", id: "makeAppeal", operation: op.makeAppeal, body: "json", summary: "Ask the admins for more of a budget that covers you" },
    { method: "get", path: "/appeals/mine", id: "myAppeals", operation: op.paged(op.myAppeals), summary: "See what became of your latest appeal for each budget" },
    { method: "get", path: "/appeals", id: "listAppeals", operation: op.paged(op.listAppeals), summary: "List the appeals that wait for an answer" },
    { method: "post", path: "/appeals/{appealId}/decline", id: "declineAppeal", operation: op.declineAppeal, body: "json", summary: "Decline an appeal" },
    { method: "get", path: "/top-ups", id: "listTopUps", operation: op.paged(op.listTopUps), summary: "List the top-ups in force in one account of a budget, and get a suggested amount" },
    { method: "post", path: "/top-ups", id: "grantTopUp", operation: op.grantTopUp, body: "json", summary: "Add to one account of a budget until its window ends" },
    { method: "delete", path: "/top-ups/{topUpId}", id: "revokeTopUp", operation: op.revokeTopUp, summary: "Take a top-up back" },
  ],
  Admin: [
    { method: "get", path: "/people", id: "listPeople", operation: op.listPeople, summary: "List people" },
    { method: "get", path: "/people/{email}", id: "getPerson", operation: op.getPerson, summary: "Get a person" },
    { method: "patch", path: "/people/{email}", id: "updatePerson", operation: op.updatePerson, body: "json", summary: "Change a person's role or groups, or deactivate or reactivate them" },
    { method: "delete", path: "/people/{email}", id: "erasePerson", operation: op.erasePerson, summary: "Erase a deactivated person, with their threads and folders" },
    { method: "post", path: "/people/{email}/link", id: "createLink", operation: op.createLink, summary: "Make a new invitation or password-reset link" },
    { method: "post", path: "/invitations", id: "invitePeople", operation: op.invitePeople, body: "json", summary: "Invite the people in a list" },
    { method: "patch", path: "/groups/{name}", id: "changeGroup", operation: op.changeGroup, body: "json", summary: "Add people to a group, or remove them" },
    { method: "get", path: "/rules", id: "listRules", operation: op.listRules, summary: "List the rules, with their warnings" },
    { method: "put", path: "/rules/{name}", id: "saveRule", operation: op.saveRule, body: "json", summary: "Create a rule, or replace the version that baseVersion names" },
    { method: "delete", path: "/rules/{name}", id: "removeRule", operation: op.removeRule, summary: "Remove a rule" },
    { method: "put", path: "/organisation", id: "saveOrganisation", operation: op.saveOrganisation, body: "json", summary: "Set the organisation's time zone and working days" },
    { method: "get", path: "/retention", id: "getRetention", operation: op.getRetention, summary: "See how long idle threads are kept" },
    { method: "put", path: "/retention", id: "saveRetention", operation: op.saveRetention, body: "json", summary: "Set how long idle threads are kept" },
    { method: "get", path: "/system", id: "getHealth", operation: op.getHealth, summary: "See the health of the database, the queue, workers, providers and connectors" },
    { method: "get", path: "/audit", id: "listAudit", operation: op.listAudit, summary: "List the audit log, newest first" },
    { method: "get", path: "/audit/export", id: "exportAudit", operation: op.exportAudit, reply: "export", summary: "Export the audit log as CSV or JSON Lines" },
    { method: "get", path: "/model-checks/{checkId}/requests/{n}/body", id: "getCheckBody", operation: op.getCheckBody, reply: "bytes", summary: "Get the exact bytes of a request in a model's latest check" },
  ],
  Demo: [
    { method: "get", path: "/demo/tasks", id: "listDemoTasks", operation: op.paged(op.listDemoTasks), summary: "List the demo's tasks" },
    { method: "post", path: "/demo/tasks/{task}", id: "startDemoTask", operation: op.startDemoTask, summary: "Start one of the demo's tasks" },
    { method: "post", path: "/demo/approvals/{approvalId}", id: "playFinance", operation: op.playFinance, body: "json", summary: "Have the demo's stand-in decide a call" },
    { method: "get", path: `${thread}/demo-receipts`, id: "getDemoReceipts", operation: op.getDemoReceipts, summary: "See what the demo's shop has on record for a thread" },
  ],
};

/** The first that matches answers, so a fixed name must come before a field in the same place. */
export const routes: Route[] = Object.values(sections).flat();

/** A thread's files and a folder's are reached alike. */
function fileRoutes(place: string, { noun, without }: { noun: string; without: string[] }): Route[] {
  const file = `${place}/files/{path}`;
  const headers = { replaces: "If-Match" };
  // biome-ignore format: a table reads best with one row a line
  const rows: Route[] = [
    { method: "get", path: `${place}/files`, id: `list${noun}Files`, operation: op.listFiles, summary: "List the files" },
    { method: "put", path: file, id: `put${noun}File`, operation: op.putFile, body: "bytes", headers, summary: "Upload or overwrite a file" },
    { method: "get", path: file, id: `get${noun}File`, operation: op.getFile, reply: "file", summary: "Download a file" },
    { method: "delete", path: file, id: `delete${noun}File`, operation: op.deleteFile, headers, summary: "Delete a file" },
    { method: "get", path: `${place}/previews/{path}`, id: `preview${noun}File`, operation: op.previewFile, summary: "Get a file as the browser previews it: its text, sheets or pages" },
    { method: "get", path: `${place}/pictures/{path}`, id: `get${noun}Picture`, operation: op.getPicture, reply: "file", summary: "Draw a picture, or a page of a PDF, as PNG or JPEG" },
    { method: "get", path: `${place}/archive`, id: `download${noun}Files`, operation: op.downloadFiles, reply: "archive", summary: "Download all the files as a zip archive" },
    { method: "post", path: `${place}/unpack`, id: `unpack${noun}File`, operation: op.unpackFile, body: "json", summary: "Unpack a zip archive into a new folder beside it" },
  ];
  return rows.map((row) => ({ ...row, without }));
}
