import { createMask } from "@roundtrip/harness";
import { limits } from "../limits";
import type { Channel } from "../platform/generated/client";
import { storable } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { credentialOf, secretsOfChannel } from "./channels";
import { writeMail } from "./mail-text";
import { type Message, type ReadDelivery, Undelivered } from "./notice";
import { type Ending, endAttempt } from "./outbox";
import { MailSettings, WebhookSettings } from "./schema";
import { topicOf } from "./topics";
import { callWebhook } from "./webhook";

/** Makes one attempt at deliveries that were claimed together, and records how each ended. */
export async function deliver(service: Service, claimed: readonly ReadDelivery[], closing: AbortSignal): Promise<void> {
  const channel = await service.db.channel.findFirst({ where: { kind: claimed[0]?.channel, enabled: true } });
  const fresh: ReadDelivery[] = [];
  for (const delivery of claimed) {
    const problem = channel ? await whyStale(service.db, delivery) : "The channel was switched off or removed.";
    if (problem) await endAttempt(service, delivery, { status: "skipped", problem });
    else fresh.push(delivery);
  }
  const [first, ...rest] = fresh;
  if (!channel || !first) return;

  const failure = await attempt(service, channel, [first, ...rest], closing);
  for (const delivery of fresh) {
    const ending = endingOf(delivery, failure, closing);
    await endAttempt(service, delivery, ending);
    if (ending.status === "failed") service.log.warn({ deliveryId: delivery.id, ...ending }, "A notice was given up");
  }
}

/** Asked before every attempt, since hours may pass between two. */
async function whyStale(db: Db, delivery: ReadDelivery): Promise<string | null> {
  const topic = topicOf(delivery);
  if (!topic) return null;
  const problem = await topic.whyStale(db);
  if (problem || delivery.recipient === null) return problem;
  const { audience, droppedOut } = topic;
  const isInAudience =
    audience && (await db.user.count({ where: { AND: [audience, { email: delivery.recipient }] } })) > 0;
  return isInAudience ? null : droppedOut;
}

/** Null if the other side accepted the message. */
export async function attempt(
  service: Service,
  channel: Channel,
  message: Message,
  closing?: AbortSignal,
): Promise<Undelivered | null> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, limits.deliveryMs);
  closing?.addEventListener("abort", abort);
  try {
    closing?.throwIfAborted();
    await transmit(service, channel, message, controller.signal);
    return null;
  } catch (error) {
    if (controller.signal.aborted) return new Undelivered(`No answer came in ${limits.deliveryMs / 1000} seconds.`);
    // A server's refusal may quote what it was sent.
    const mask = createMask(secretsOfChannel(service.settings.secret, channel));
    const cause = mask(error instanceof Error ? error.message : String(error)).text;
    return new Undelivered(
      storable(cause.slice(0, limits.deliveryProblemCharsMax)),
      error instanceof Undelivered && error.isFinal,
    );
  } finally {
    clearTimeout(timer);
    closing?.removeEventListener("abort", abort);
  }
}

async function transmit({ settings }: Service, channel: Channel, message: Message, signal: AbortSignal): Promise<void> {
  const credential = credentialOf(settings.secret, channel);
  if (channel.sealedSecret && credential === null) {
    throw new Undelivered("The password or signing secret was stored under another ROUNDTRIP_SECRET. Enter it again.");
  }
  if (channel.kind === "mail") {
    const server = { ...MailSettings.parse(channel.settings), password: credential };
    const { sendMail } = await import("./mail");
    return sendMail(server, writeMail(message, settings.url), signal);
  }
  const receiver = { ...WebhookSettings.parse(channel.settings), secret: credential ?? "" };
  return callWebhook(receiver, { delivery: message[0], publicUrl: settings.url }, signal);
}

function endingOf({ attempts }: ReadDelivery, failure: Undelivered | null, closing: AbortSignal): Ending {
  if (!failure) return { status: "sent" };
  if (closing.aborted) return { status: "pending", problem: "Roundtrip was shut down during the attempt.", waitMs: 0 };
  const waitMs = failure.isFinal ? undefined : limits.deliveryWaitsMs[attempts - 1];
  const problem = failure.message;
  return waitMs === undefined ? { status: "failed", problem } : { status: "pending", problem, waitMs };
}
