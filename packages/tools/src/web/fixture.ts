import type { ToolContext, ToolOutput } from "@roundtrip/harness";
import { type MockConnector, startMockConnector } from "@roundtrip/testkit";
import { builtPrograms } from "@roundtrip/testkit/programs";
import { afterAll, onTestFinished } from "vitest";
import { openDocuments } from "../documents/documents";
import { openBench } from "../fixture";
import { systemNetwork, type WebNetwork } from "./network";
import type { Web } from "./tools";

/** Only ever judged and recorded. */
export const publicAddress = "93.184.215.14";

export interface WebBench {
  site: MockConnector;
  web: Web;
  /** What each name stands for. Any other under `.example` has the public address. */
  names: Map<string, string[]>;
  lookups: string[];
  dials: { addresses: readonly string[]; port: number }[];
  fetch(url: string, more?: object, context?: Partial<ToolContext>): Promise<ToolOutput>;
  search(input: Record<string, unknown>): Promise<ToolOutput>;
}

const documents = openDocuments({ programsFolder: builtPrograms() });
afterAll(() => documents.close());

/** The web tools on a made-up network. Whatever they dial, they get the test's own server on loopback. */
export async function openWeb(settings: Partial<Web> & { serverPort?: number } = {}): Promise<WebBench> {
  const site = await startMockConnector();
  onTestFinished(() => site.close());
  const { serverPort = Number(new URL(site.url).port), ...own } = settings;
  const names: WebBench["names"] = new Map();
  const lookups: WebBench["lookups"] = [];
  const dials: WebBench["dials"] = [];
  const network: WebNetwork = {
    async resolve(name) {
      lookups.push(name);
      return names.get(name) ?? (name.endsWith(".example") ? [publicAddress] : []);
    },
    dial(addresses, port, signal) {
      dials.push({ addresses, port });
      return systemNetwork.dial(["127.0.0.1"], serverPort, signal);
    },
    proxyFor: () => undefined,
  };
  const web = { network, privateHosts: [], searchUrl: null, threadId: crypto.randomUUID(), ...own };
  const { call } = openBench({}, { web, documents });
  return {
    ...{ site, web, names, lookups, dials },
    fetch: (url, more, context) => call("web_fetch", { url, ...more }, context),
    search: (input) => call("web_search", input),
  };
}

export function served(
  body: string | Uint8Array,
  type = "text/html",
): { headers: Record<string, string>; body: unknown } {
  return { headers: { "content-type": type }, body };
}

export function redirect(location: string): { status: number; headers: Record<string, string> } {
  return { status: 302, headers: { location } };
}
