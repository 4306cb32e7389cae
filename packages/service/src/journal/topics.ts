/** For the lease holder: the inbox holds something new. */
export const inboxTopic = (threadId: string): string => `inbox:${threadId}`;

/** For watchers: a delta or a call's progress as JSON, or `journalGrew`. */
export const framesTopic = (threadId: string): string => `frames:${threadId}`;
export const journalGrew = "";
