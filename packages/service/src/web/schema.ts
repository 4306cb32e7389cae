import { parsePrivateHost } from "@roundtrip/tools";
import { z } from "zod";
import { address, list, prose } from "../config/fields";
import { limits } from "../limits";

const hostAdvice =
  "must be a name, an IP address or a range, with no scheme or path: " +
  "wiki.corp.example, *.corp.example, 10.0.0.7:8080 or 10.0.0.0/8.";

const PrivateHost = prose("A private host", limits.urlCharsMax)
  .trim()
  .toLowerCase()
  .superRefine((entry, context) => {
    // It may be a whole address with a password in it, which is not to be repeated.
    const subject = entry.includes("@") ? "A private host" : `The private host "${entry}"`;
    if (!parsePrivateHost(entry)) context.addIssue(`${subject} ${hostAdvice}`);
  });

export const PrivateHosts = list(PrivateHost).describe("What web_fetch may reach although it is not public.");

export const SearchUrl = address({
  example: "http://searxng:8080",
  secretsGo: "Give the address of SearXNG's front page.",
});

export const WebEntry = z.object({
  privateHosts: PrivateHosts,
  searchUrl: SearchUrl.optional().describe("A SearXNG server. Without one, agents have no web_search."),
});
export type WebEntry = z.output<typeof WebEntry>;
