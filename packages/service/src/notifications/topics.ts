import { approvalTopic } from "./approval-topic";
import { budgetTopic } from "./budget-topic";
import type { ReadDelivery, Topic } from "./notice";

/** Null for a test. */
export function topicOf({ event, approval, budget }: ReadDelivery): Topic | null {
  if (approval) return approvalTopic(event, approval);
  return budget ? budgetTopic(event, budget) : null;
}
