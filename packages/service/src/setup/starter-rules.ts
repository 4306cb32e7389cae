import { fileSubjects } from "@roundtrip/harness";
import { RuleEntry } from "../rules/schema";

const allowed = [...fileSubjects, "shell", "delegate", "web_fetch", "web_search"];

/** Not to be remembered: the next page may be the one that does the harm. */
const onceTainted = { tool: "*", effect: "ask", afterUntrusted: true, onlyIfAllowed: true };

/** They are ordinary rules, which an admin can read, change and remove. */
export const starterRules: readonly RuleEntry[] = [
  ...allowed.map((tool) => ({ name: `starter-${tool.replace(/[:_]/, "-")}`, tool, effect: "allow" })),
  {
    ...onceTainted,
    name: "starter-untrusted-actions",
    outside: true,
    reason: "This acts on another system, and untrusted text may have steered it.",
  },
  {
    ...onceTainted,
    name: "starter-untrusted-addresses",
    address: "unsupplied",
    reason: "An address can carry data away, and untrusted text may have steered this one.",
  },
].map((rule) => RuleEntry.parse(rule));
