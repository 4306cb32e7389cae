export { workspaceLimits } from "@roundtrip/tools";
export { startRoundAs } from "./agent-tests/command-line";
export { deleteTest, saveTest } from "./agent-tests/operations";
export { listTests, type TestsReport } from "./agent-tests/report";
export { runTests } from "./agent-tests/rounds";
export { agentOptions, getAgent, listAgents, removeAgent, saveAgent } from "./agents/operations";
export { getApproval, getApprovalBackground, getApprovalChanges } from "./approvals/detail";
export { getApprovalNews, getInbox } from "./approvals/inbox";
export { decideApproval, listApprovals } from "./approvals/operations";
export { listRemembered, revokeRemembered } from "./approvals/remembered";
export { exportAudit, listAudit, listAuditActions } from "./audit/operations";
export { restoreBackup } from "./backup/restore";
export { callOffStaleWork } from "./backup/stale-work";
export { writeBackup } from "./backup/write";
export { listBudgetPeople, listBudgets } from "./budgets/list";
export { myBudgets } from "./budgets/mine";
export { listCheaperModels, removeBudget, saveBudget, startBudgets } from "./budgets/operations";
export { applyConfig } from "./config/apply";
export { exportConfig } from "./config/export";
export {
  acceptMcpTools,
  addMcpRules,
  checkMcpConnector,
  getMcpConnector,
  saveMcpConnector,
  switchMcpTools,
} from "./connectors/mcp/operations";
export {
  beginCredential,
  finishCredential,
  getOAuthClient,
  listCredentials,
  removeCredential,
  saveCredential,
} from "./connectors/mcp/personal";
export { readOpenApi } from "./connectors/openapi";
export {
  addConnectorToAgent,
  getConnector,
  listConnectors,
  removeConnector,
  saveConnector,
} from "./connectors/operations";
export { reviewConnector, reviewConnectorTool } from "./connectors/review";
export { tryConnectorTool } from "./connectors/trial";
export { compactContext, editContext } from "./context/edits";
export { getContext } from "./context/report";
export { getDemoReceipts, playFinance } from "./demo/operations";
export { exportRuns } from "./exchange/export-runs";
export { exportThread } from "./exchange/export-thread";
export { importThread } from "./exchange/import";
export { listVersions, restoreVersion } from "./folders/history";
export { listMounts, mountFolder, unmountFolder } from "./folders/mounts";
export { createFolder, deleteFolder, getFolder, listFolders } from "./folders/operations";
export { forkRun, getForkOptions } from "./forks/operations";
export { readMetrics } from "./health/metrics";
export { getHealth, type Health, readHealth } from "./health/report";
export { getRunImage } from "./inspect/images";
export { findPhrase } from "./inspect/phrase";
export { getBlock, getSentRequest, getStep } from "./inspect/request";
export { inspectRun, listFindings } from "./inspect/run";
export { findTwin } from "./inspect/twin";
export {
  acceptInstructions,
  getInstructions,
  saveMyInstructions,
  saveOrganisationInstructions,
} from "./instructions/operations";
export { limits } from "./limits";
export {
  getChannels,
  listDeliveries,
  removeChannel,
  retryDelivery,
  saveMail,
  saveWebhook,
  testChannel,
} from "./notifications/operations";
export { saveOrganisation } from "./organisation/operations";
export { changePassword, getAccount, me } from "./people/account";
export { getDirectory } from "./people/directory";
export { erasePerson } from "./people/erase";
export { changeGroup, listGroups } from "./people/groups";
export { invitePeople, withdrawInvitation } from "./people/invitations";
export { createLink, inspectLink, redeemLink } from "./people/links";
export { getPerson, listPeople, updatePerson } from "./people/operations";
export { recoverAdmin } from "./people/recovery";
export { authenticate, personBySignIn, type SignedIn, signOut } from "./people/sign-in";
export { createOwnToken, createToken, listTokens, personByToken, revokeToken } from "./people/tokens";
export { type ErrorCode, httpStatusOf, ServiceError, TooFast, unavailable } from "./platform/errors";
export type { Export } from "./platform/export";
export { checkDatabase, checkHealth, unlessAway } from "./platform/health";
export { findPeers } from "./platform/installation";
export { migrate, schemaState } from "./platform/migrate";
export type { Access, Caller, Operation, Person } from "./platform/operation";
export { isOutage } from "./platform/outage";
export { readOutboundSettings } from "./platform/outbound-settings";
export { paged } from "./platform/paging";
export { openService, type Service } from "./platform/service";
export { readSettings, type Settings, settingNames } from "./platform/settings";
export { checkRedis } from "./platform/transport/redis-check";
export { settlesWithin } from "./platform/waiting";
export { listPrices, setPrice } from "./prices/operations";
export { getOutlook } from "./prices/outlook";
export { checkModel, getCheckBody } from "./providers/check";
export { discoverModels } from "./providers/discovery";
export { listProviders, removeModel, removeProvider, saveModel, updateProvider } from "./providers/operations";
export { getRequest, getRequestBody, getRequestReply } from "./requests/operations";
export { verifyRequests } from "./requests/verify";
export { getRetention, previewRetention, saveRetention } from "./retention/operations";
export { addComment, deleteComment, listComments } from "./review/comments";
export { listRunChoices, listRuns } from "./review/list";
export { listMyRatings, listRatings, markReviewed, rateRun } from "./review/ratings";
export { getGrid } from "./rules/grid";
export { listRules, listRuleVersions, removeRule, rulesOverview, saveRule } from "./rules/operations";
export { replayRule } from "./rules/replay";
export { describeRuleTool, reviewRule } from "./rules/review";
export { tryCall } from "./rules/trial";
export { getCapacity, getRun, resumeRun, retryRun, settleCall, stopRun } from "./runs/operations";
export { startSweeper } from "./runs/sweeper";
export { startWorker, type Worker } from "./runs/worker";
export {
  createSchedule,
  deleteSchedule,
  getSchedule,
  listFirings,
  listSchedules,
  previewTimetable,
  runSchedule,
  switchSchedule,
  updateSchedule,
} from "./schedules/operations";
export { adoptSecret, isRightSecret } from "./secret/mark";
export { rotateSecret } from "./secret/rotate";
export { unreadableSettings } from "./secret/unreadable";
export { connectModel } from "./setup/connect-model";
export { listDemoTasks } from "./setup/demo-tasks";
export { createFirstAdmin, setupState, setupToken } from "./setup/first-admin";
export { install } from "./setup/install";
export { checkSignIn, getSignIn, saveSignIn, unlinkIdentity } from "./sign-in/operations";
export { passwordsAllowed } from "./sign-in/passwords";
export { type RefusalReason, SignInRefusal } from "./sign-in/refusal";
export {
  beginSingleSignOn,
  declinedBy,
  finishSingleSignOn,
  type SignInMethods,
  signInMethods,
} from "./sign-in/single-sign-on";
export { startDemoTask } from "./threads/demo";
export { listThreads } from "./threads/list";
export { sendMessage } from "./threads/messages";
export { createThread, deleteThread, getThread, pickModel, renameThread } from "./threads/operations";
export { shareThread, unshareThread } from "./threads/shares";
export { watchThread } from "./threads/watch";
export { declineAppeal, makeAppeal, myAppeals } from "./top-ups/appeals";
export { countAppeals, listAppeals } from "./top-ups/open-appeals";
export { grantTopUp, listTopUps, revokeTopUp } from "./top-ups/operations";
export { exportCharges, exportUsageTable } from "./usage/exports";
export { getUsage } from "./usage/report";
export { listCostliestRuns } from "./usage/runs";
export { getWebAccess, saveWebAccess, tryWebFetch, tryWebSearch } from "./web/operations";
export { downloadFiles, unpackFile } from "./workspace/archives";
export { deleteFile, getFile, listFiles, putFile } from "./workspace/operations";
export { getPicture, previewFile } from "./workspace/preview";
export { getRunChanges, listChanges, undoRun } from "./workspace/run-changes";
