import { limits } from "../limits";
import type { Service } from "../platform/service";
import { decide } from "./decide";

export async function expireApprovals(service: Service): Promise<void> {
  const overdue = await service.db.approval.findMany({
    where: { status: "pending", expiresAt: { lte: new Date() } },
    include: { run: true },
    take: limits.sweptRowsMax,
  });
  for (const approval of overdue) {
    await decide(service, approval, { decision: "expire" }).catch((err: unknown) =>
      service.log.warn({ err, approvalId: approval.id }, "An approval could not be expired"),
    );
  }
}
