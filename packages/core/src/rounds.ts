/** One piece of work at a time. All who ask during a round share the next, so no answer is older than its question. */
export class Rounds<Value> {
  private running: Promise<unknown> = Promise.resolve();
  private next: { work: () => Promise<Value>; result: Promise<Value> } | undefined;

  /** A round does the `work` of the last to ask for it, whose deadline is likely the latest. */
  join(work: () => Promise<Value>): Promise<Value> {
    if (this.next) {
      this.next.work = work;
      return this.next.result;
    }
    const result: Promise<Value> = this.running.then(() => {
      this.next = undefined;
      return round.work();
    });
    const round = { work, result };
    this.next = round;
    this.running = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }
}
