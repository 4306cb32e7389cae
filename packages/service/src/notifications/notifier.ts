import { limits } from "../limits";
import { ChannelKind } from "../platform/generated/enums";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { announceApprovals } from "./announce";
import { deliver } from "./deliver";
import { claimNext, forgetOldDeliveries } from "./outbox";

/** Each has a loop of its own, so that a mail server that hangs holds up neither the webhook nor the sweeper. */
export function startNotifying(service: Service): Repeating[] {
  const complain = (err: unknown): void => service.log.warn({ err }, "Notices could not be tended");
  return [
    repeatStaggered(limits.sweepMs, () => announceApprovals(service).catch(complain)),
    repeatStaggered(limits.deliveryPruneMs, () => forgetOldDeliveries(service).catch(complain)),
    ...Object.values(ChannelKind).map((channel) =>
      repeatStaggered(limits.sweepMs, (closing) => deliverDue(service, channel, closing).catch(complain)),
    ),
  ];
}

export async function deliverDue(service: Service, channel: ChannelKind, closing: AbortSignal): Promise<void> {
  while (!closing.aborted) {
    const claimed = await claimNext(service, channel);
    if (claimed.length === 0) return;
    await deliver(service, claimed, closing);
  }
}
