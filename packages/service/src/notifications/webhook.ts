import { createHmac } from "node:crypto";
import { connectorFetch } from "../platform/outbound";
import { wasNeverSent } from "../platform/outbound-failure";
import { type ReadDelivery, Undelivered } from "./notice";
import { signingKeyOf, type WebhookSettings } from "./schema";
import { topicOf } from "./topics";

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
export async function callWebhook(
  { url, secret }: WebhookSettings & { secret: string },
  { delivery, publicUrl }: { delivery: ReadDelivery; publicUrl: string },
  signal: AbortSignal,
): Promise<void> {
  const { event, at } = delivery;
  const topic = topicOf(delivery);
  const data = topic ? { ...topic.facts, url: publicUrl + topic.path } : {};
  const body = JSON.stringify({ type: event, timestamp: at, data });
  const id = `msg_${delivery.id.replaceAll("-", "")}`;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", signingKeyOf(secret)).update(`${id}.${timestamp}.${body}`).digest("base64");
  const headers = {
    "content-type": "application/json",
    "user-agent": "Roundtrip",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };

  const response = await connectorFetch(url, { method: "POST", headers, body, redirect: "manual", signal }).catch(
    (error: unknown) => {
      throw wasNeverSent(error) ? error : new Undelivered("The receiver closed the connection without an answer.");
    },
  );
  // The status is the whole answer. The body is never read, so it can be neither endless nor shown to anyone.
  await response.body?.cancel().catch(() => {});
  if (!response.ok) throw refusal(response.status);
}

function refusal(status: number): Undelivered {
  if (status === 410) return new Undelivered("The receiver answered 410: it wants no more of these.", true);
  const advice = status < 400 ? " Redirects are not followed, so give the final address." : "";
  return new Undelivered(`The receiver answered ${status}.${advice}`);
}
