import { selectToolNames, type Web } from "@roundtrip/tools";
import { webNetwork } from "../platform/outbound-web";
import type { Db } from "../platform/service";
import { currentWebAccess } from "./store";

const webToolNames = selectToolNames(["web"]);

/** What one thread's web tools work with. Most agents have none, and need no query. */
export async function webFor(db: Db, threadId: string, patterns: readonly string[]): Promise<Web | undefined> {
  if (!selectToolNames(patterns).some((name) => webToolNames.includes(name))) return undefined;
  return { ...(await currentWebAccess(db)), threadId, network: webNetwork() };
}
