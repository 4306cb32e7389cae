/** For the lease holder: the inbox holds something new. */
export const inboxTopic = (threadId: string): string => `inbox:${threadId}`;

/** For watchers: a delta as JSON, or `journalGrew`. */
export const framesTopic = (threadId: string): string => `frames:${threadId}`;
export const journalGrew = "";
