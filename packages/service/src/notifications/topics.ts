import { approvalTopic } from "./approval-topic";
import { budgetTopic } from "./budget-topic";
import type { ReadDelivery, Topic } from "./notice";
import { scheduleTopic } from "./schedule-topic";

/** Null for a test. */
export function topicOf({ event, approval, budget, schedule }: ReadDelivery): Topic | null {
  if (approval) return approvalTopic(event, approval);
  if (schedule) return scheduleTopic(event, schedule);
  return budget ? budgetTopic(event, budget) : null;
}
