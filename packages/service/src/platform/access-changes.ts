import type { Service } from "./service";

/** Open streams check their reader again when they hear of this. */
export const accessTopic = "access";

/** Call it once a change that may take access away from someone has been committed. */
export function announceAccessChange({ bus }: Service): Promise<void> {
  return bus.publish(accessTopic, "changed");
}
