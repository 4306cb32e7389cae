/** What must be undone when something is over, however it ends. */
export class Cleanup {
  private readonly steps: (() => unknown)[] = [];

  /** Returns `resource`, and closes it later. */
  adopt<Resource extends { close(): unknown }>(resource: Resource): Resource {
    this.steps.push(() => resource.close());
    return resource;
  }

  /** Closes the latest first. One that fails does not keep the others open. */
  async close(): Promise<void> {
    const step = this.steps.pop();
    if (!step) return;
    try {
      await step();
    } finally {
      await this.close();
    }
  }
}
