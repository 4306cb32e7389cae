import {
  type Health,
  isRightSecret,
  readHealth,
  type Service,
  setupToken,
  unreadableSettings,
  verifyRequests,
} from "@roundtrip/service";
import { wrongSecret } from "../backend";
import { requestsInWords } from "../client/terminal";
import { connectionsShareMax, damagedThreadsShownMax } from "../limits";
import { about, type Finding } from "./finding";

export async function examineService(service: Service): Promise<Finding[]> {
  const health = await readHealth(service);
  const found = [examineDatabase(health.database), ...examineWorkers(health)];
  // Every key would be reported as unreadable too.
  if (!(await isRightSecret(service.db, service.settings.secret))) return [...found, about("Secret").fail(wrongSecret)];
  const needsAdmin = (await service.db.installation.count()) === 0 || (await setupToken(service)) !== null;
  return [
    ...found,
    about("Secret").ok("is this database's"),
    ...(await unreadableSettings(service)).map((name) =>
      about("Secret").fail(`a former one encrypted that of ${name}; enter it again`),
    ),
    needsAdmin
      ? about("Admin").warn("none yet; open the link that `roundtrip start` prints")
      : about("Admin").ok("exists"),
    ...health.providers.map(examineProvider),
    ...health.connectors.map(examineConnector),
  ];
}

function examineDatabase({ version, bytes, connections, connectionsMax }: Health["database"]): Finding {
  const { ok, warn } = about("Postgres");
  const text = `${version}, ${Math.round(bytes / 1e6)} MB, ${connections} of ${connectionsMax} connections`;
  return connections > connectionsMax * connectionsShareMax ? warn(`${text}; raise max_connections`) : ok(text);
}

function examineWorkers({ workers, runs }: Health): Finding[] {
  const { ok, warn } = about("Workers");
  if (workers.length === 0) return [warn(`none is alive, with ${runs.queued} queued; run \`roundtrip start\``)];
  const fallbacks = new Set(workers.flatMap(({ shellFallbackReason }) => shellFallbackReason ?? []));
  return [
    ok(`${workers.length} alive, with ${runs.running} running and ${runs.queued} queued`),
    ...[...fallbacks].map((reason) => about("Shell").warn(`just-bash is in use, and not bubblewrap: ${reason}`)),
  ];
}

function examineProvider({ name, problem, requests, failedRuns }: Health["providers"][number]): Finding {
  const { ok, warn, fail } = about(`Provider ${name}`);
  if (problem) return fail(problem);
  const text = `${requestsInWords(requests)} in the last hour`;
  return failedRuns > 0
    ? warn(`${text}, and runs that failed on its errors: ${failedRuns}; see Admin > Health`)
    : ok(text);
}

function examineConnector({ name, problem, toolsToReview, calls, failedCalls }: Health["connectors"][number]): Finding {
  const { ok, warn, fail } = about(`Connector ${name}`);
  if (problem) return fail(problem);
  if (toolsToReview > 0) return warn(`tools that wait for review: ${toolsToReview}; see Admin > Connectors`);
  return (failedCalls * 2 > calls ? warn : ok)(`${failedCalls} of ${calls} calls failed in the last hour`);
}

export async function examineRequests({ db }: Service, signal: AbortSignal): Promise<Finding> {
  const { requests, damagedThreadIds } = await verifyRequests(db, signal);
  const { ok, fail } = about("Requests");
  return damagedThreadIds.length > 0 ? fail(damageInWords(damagedThreadIds)) : ok(`all ${requests} match their hashes`);
}

export function damageInWords(threadIds: string[]): string {
  const more = threadIds.length - damagedThreadsShownMax;
  const named = threadIds.slice(0, damagedThreadsShownMax).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return `requests do not match their hashes in the threads ${named}; an earlier backup may hold them whole.`;
}
