import { STATUS_CODES } from "node:http";
import { limits } from "../../limits";
import type { Network } from "../http/definition";
import { type Answer, exchange } from "../http/exchange";
import { tooLarge } from "./parse";
import { labelOf, type Outcome, refused } from "./values";

const headers = { accept: "application/json, application/yaml, */*;q=0.8", "user-agent": "Roundtrip" };

/** Sends no credentials. Like a connector's read, it follows a redirect only within the origin that the admin gave. */
export async function downloadOpenApi(
  network: Network,
  url: string,
  timeoutSeconds: number,
): Promise<Outcome<{ content: Uint8Array; from: string }>> {
  const patience = { timeoutSeconds, bytesMax: limits.openApi.bytesMax, signal: new AbortController().signal };
  const answer = await exchange(network, { method: "GET", url, headers }, patience);
  const { host } = new URL(url);
  if (answer.kind !== "answered") {
    return refused(`${host} ${answer.kind === "unsent" ? "could not be reached" : "did not answer"}. ${answer.cause}`);
  }
  const { status, body } = answer;
  if (status >= 300)
    return refused(`${host} answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}. ${adviceFor(answer)}`);
  if (body.kind === "broken") return refused(`The document did not arrive whole. ${body.cause}`);
  return body.kind === "capped" ? refused(tooLarge) : { ok: true, value: { content: body.bytes, from: answer.url } };
}

function adviceFor({ status, headers }: Answer): string {
  if (status === 401 || status === 403)
    return "The document needs a sign-in. Download it yourself, and choose the file.";
  const location = labelOf(headers.get("location"));
  if (status < 400 && location) return `It redirects to ${location}. If the document is there, give that address.`;
  return status < 500 ? "Check the address." : "Try again later.";
}
