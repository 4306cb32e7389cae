/** A thread takes its title from its first message, so one that holds only files has none yet. */
export function titleOf(thread: { title: string | null }): string {
  return thread.title ?? "New thread";
}
