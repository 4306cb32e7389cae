import * as op from "@roundtrip/service";
import { threadEvents } from "./events";
import { mutation, query, router } from "./procedures";

export const appRouter = router({
  setup: {
    state: query(op.setupState),
    createAdmin: mutation(op.createFirstAdmin),
  },
  me: query(op.me),
  people: {
    directory: query(op.getDirectory),
    list: query(op.listPeople),
    get: query(op.getPerson),
    update: mutation(op.updatePerson),
    invite: mutation(op.invitePeople),
    withdraw: mutation(op.withdrawInvitation),
  },
  groups: {
    list: query(op.listGroups),
    change: mutation(op.changeGroup),
  },
  links: {
    create: mutation(op.createLink),
    // It changes nothing, but a query would put the secret in an address.
    inspect: mutation(op.inspectLink),
    redeem: mutation(op.redeemLink),
  },
  account: {
    get: query(op.getAccount),
    changePassword: mutation(op.changePassword),
  },
  tokens: {
    list: query(op.listTokens),
    create: mutation(op.createOwnToken),
    revoke: mutation(op.revokeToken),
  },
  signIn: {
    get: query(op.getSignIn),
    save: mutation(op.saveSignIn),
    check: mutation(op.checkSignIn),
    unlink: mutation(op.unlinkIdentity),
  },
  providers: {
    list: query(op.listProviders),
    discover: mutation(op.discoverModels),
    connect: mutation(op.connectModel),
  },
  prices: {
    list: query(op.listPrices),
    set: mutation(op.setPrice),
  },
  agents: {
    list: query(op.listAgents),
    get: query(op.getAgent),
    save: mutation(op.saveAgent),
    remove: mutation(op.removeAgent),
    options: query(op.agentOptions),
  },
  connectors: {
    list: query(op.listConnectors),
    get: query(op.getConnector),
    save: mutation(op.saveConnector),
    remove: mutation(op.removeConnector),
    addToAgent: mutation(op.addConnectorToAgent),
    // These two change nothing, but a draft is too long and too secret for an address.
    review: mutation(op.reviewConnector),
    reviewTool: mutation(op.reviewConnectorTool),
    try: mutation(op.tryConnectorTool),
  },
  notifications: {
    channels: query(op.getChannels),
    saveMail: mutation(op.saveMail),
    saveWebhook: mutation(op.saveWebhook),
    remove: mutation(op.removeChannel),
    test: mutation(op.testChannel),
    deliveries: query(op.listDeliveries),
    retry: mutation(op.retryDelivery),
  },
  rules: {
    overview: query(op.rulesOverview),
    grid: query(op.getGrid),
    versions: query(op.listRuleVersions),
    tool: query(op.describeRuleTool),
    save: mutation(op.saveRule),
    remove: mutation(op.removeRule),
    // These three change nothing, but their input is too long for an address.
    review: mutation(op.reviewRule),
    replay: mutation(op.replayRule),
    try: mutation(op.tryCall),
  },
  organisation: {
    save: mutation(op.saveOrganisation),
  },
  budgets: {
    mine: query(op.myBudgets),
    list: query(op.listBudgets),
    people: query(op.listBudgetPeople),
    cheaperModels: query(op.listCheaperModels),
    save: mutation(op.saveBudget),
    remove: mutation(op.removeBudget),
    start: mutation(op.startBudgets),
  },
  appeals: {
    make: mutation(op.makeAppeal),
    mine: query(op.myAppeals),
    list: query(op.listAppeals),
    count: query(op.countAppeals),
    decline: mutation(op.declineAppeal),
  },
  topUps: {
    list: query(op.listTopUps),
    grant: mutation(op.grantTopUp),
    revoke: mutation(op.revokeTopUp),
  },
  demo: {
    tasks: query(op.listDemoTasks),
    start: mutation(op.startDemoTask),
    playFinance: mutation(op.playFinance),
    receipts: query(op.getDemoReceipts),
  },
  threads: {
    list: query(op.listThreads),
    get: query(op.getThread),
    outlook: query(op.getOutlook),
    create: mutation(op.createThread),
    rename: mutation(op.renameThread),
    delete: mutation(op.deleteThread),
    share: mutation(op.shareThread),
    unshare: mutation(op.unshareThread),
    send: mutation(op.sendMessage),
    events: threadEvents,
  },
  runs: {
    get: query(op.getRun),
    stop: mutation(op.stopRun),
    resume: mutation(op.resumeRun),
    retry: mutation(op.retryRun),
    settle: mutation(op.settleCall),
    capacity: query(op.getCapacity),
  },
  approvals: {
    list: query(op.listApprovals),
    inbox: query(op.getInbox),
    news: query(op.getApprovalNews),
    get: query(op.getApproval),
    background: query(op.getApprovalBackground),
    changes: query(op.getApprovalChanges),
    decide: mutation(op.decideApproval),
    remembered: query(op.listRemembered),
    revoke: mutation(op.revokeRemembered),
  },
  files: {
    list: query(op.listFiles),
    preview: query(op.previewFile),
    delete: mutation(op.deleteFile),
  },
  usage: {
    report: query(op.getUsage),
    runs: query(op.listCostliestRuns),
  },
  audit: {
    list: query(op.listAudit),
    actions: query(op.listAuditActions),
  },
  requests: {
    get: query(op.getRequest),
  },
});

export type AppRouter = typeof appRouter;
