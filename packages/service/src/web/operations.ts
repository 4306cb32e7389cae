import { webFetchTool, webSearchTool } from "@roundtrip/tools";
import { z } from "zod";
import { prose } from "../config/fields";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { webNetwork } from "../platform/outbound-web";
import { PrivateHosts, SearchUrl, WebEntry } from "./schema";
import { currentWebAccess, storeWebAccess, type WebAccess } from "./store";
import { tryTool, type WebTrial } from "./trial";

export const getWebAccess = operation({
  access: "admin",
  input: z.void(),
  run: ({ service }): Promise<WebAccess> => currentWebAccess(service.db),
});

export const saveWebAccess = operation({
  access: "admin",
  input: WebEntry.strict(),
  run: ({ service, person }, entry): Promise<WebAccess> =>
    configure(service, async (tx) => {
      await storeWebAccess(tx, person, entry);
      return currentWebAccess(tx);
    }),
});

/** Takes the list, as the next takes the server, so that a draft can be tried before it is saved. */
export const tryWebFetch = operation({
  access: "admin",
  input: z.strictObject({ url: prose("An address", limits.urlCharsMax), privateHosts: PrivateHosts }),
  run(caller, { url, privateHosts }): Promise<WebTrial> {
    const tool = webFetchTool({ network: webNetwork(), privateHosts }, caller.service.documents);
    return tryTool(caller, tool, { input: { url }, settings: { privateHosts } });
  },
});

export const tryWebSearch = operation({
  access: "admin",
  input: z.strictObject({ searchUrl: SearchUrl, query: prose("A query", limits.trialCharsMax) }),
  run(caller, { searchUrl, query }): Promise<WebTrial> {
    const tool = webSearchTool(searchUrl, { network: webNetwork() });
    return tryTool(caller, tool, { input: { query }, settings: { searchUrl } });
  },
});
