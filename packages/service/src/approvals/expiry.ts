import { limits } from "../limits";
import type { Service } from "../platform/service";
import { decide } from "./decide";
import { withRun } from "./lookup";

export async function expireApprovals(service: Service): Promise<void> {
  const overdue = await service.db.approval.findMany({
    where: { status: "pending", expiresAt: { lte: new Date() } },
    include: withRun,
    take: limits.sweptRowsMax,
  });
  for (const approval of overdue) {
    await decide(service, approval, { decision: "expire" }).catch((err: unknown) =>
      service.log.warn({ err, approvalId: approval.id }, "An approval could not be expired"),
    );
  }
}
