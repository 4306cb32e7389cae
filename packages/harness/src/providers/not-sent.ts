/** What a `fetch` may throw when it knows that the request never reached its target. The message names cause and fix. */
export class NotSent extends Error {
  override readonly name = "NotSent";

  constructor(
    message: string,
    /** Trying again cannot help until someone changes a setting. */
    readonly lasting: boolean,
  ) {
    super(message);
  }

  /** Looks through the causes, and by name, because a web server's bundles can each hold their own copy of this class. */
  static within(error: unknown): NotSent | undefined {
    if (!(error instanceof Error)) return undefined;
    return error.name === "NotSent" ? (error as NotSent) : NotSent.within(error.cause);
  }
}
