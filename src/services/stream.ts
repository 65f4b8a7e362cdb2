import type { Reader } from "../db/feed.js";

/**
 * Items that arrive over time. A socket takes them as they come, which spares it several
 * promises for each event and subscriber. Anything else can iterate.
 */
export abstract class Stream<Item> implements AsyncIterableIterator<Item>, Reader {
  protected closed = false;
  /** Set while a reader is waiting. */
  protected reader?: Reader;
  private busy = false;
  private failure?: { error: unknown };

  /** An item, if one is ready. Otherwise it sees to it that `wake` is called when one may be. */
  protected abstract poll(): Item | undefined;

  protected abstract release(): void;

  /** The next item; null at the end; or undefined, and then `reader` is woken once, later. */
  take(reader: Reader): Item | null | undefined {
    if (this.closed) return null;
    if (this.failure) throw this.failure.error;
    this.reader = reader;
    const item = this.busy ? undefined : this.poll();
    if (item !== undefined) this.reader = undefined;
    return item;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.release();
    this.wake();
  }

  wake(): void {
    const { reader } = this;
    this.reader = undefined;
    reader?.wake();
  }

  /** Nothing is polled until the work is done. If it fails, the next `take` throws. */
  protected after(work: Promise<unknown>): undefined {
    this.busy = true;
    void work
      .catch((error: unknown) => (this.failure = { error }))
      .then(() => {
        this.busy = false;
        this.wake();
      });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  // Not a generator, whose `return` would wait for the next item before it let go.
  async next(): Promise<IteratorResult<Item>> {
    for (;;) {
      let item: Item | null | undefined;
      await new Promise<void>((resolve) => {
        item = this.take({ wake: resolve });
        if (item !== undefined) resolve();
      });
      if (item === null) return this.return();
      if (item !== undefined) return { done: false, value: item };
    }
  }

  async return(): Promise<IteratorResult<Item>> {
    this.close();
    return { done: true, value: undefined };
  }
}
