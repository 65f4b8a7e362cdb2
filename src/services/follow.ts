/** Follows the event log for one subscriber: from a cursor, in order, with no gap or repeat. */
import type { LogEntry } from "../db/event-log.js";
import { refuse } from "../engine/refusal.js";
import type { Context } from "./context.js";
import { RequestError } from "./errors.js";
import { signInAgain, watchCaller } from "./sign-in.js";

const PAGE = 256;

/** What the subscriber is sent for an entry, if anything. */
type Select<Item> = (entry: LogEntry) => Item | undefined | Promise<Item | undefined>;

export const cursorAt = (position: number): string => String(position);

const expired = () =>
  new RequestError(
    "CURSOR_EXPIRED",
    "The event log does not reach this cursor. Read the present state and eventCursor, then subscribe after that.",
  );

async function positionOf(
  { caller, feed }: Context,
  after: string | null | undefined,
): Promise<number> {
  if (after == null) return caller.position;
  if (!/^\d{1,15}$/.test(after)) refuse("INVALID_INPUT", "That is not an event cursor.", "/after");
  const position = Number(after);
  if (position !== caller.position && !(await feed.holds(position))) throw expired();
  return position;
}

export async function follow<Item>(
  context: Context,
  after: string | null | undefined,
  select: Select<Item>,
): Promise<AsyncIterableIterator<Item>> {
  return new Follower(context, await positionOf(context, after), select);
}

// Not a generator, whose `return` would wait for the next event before it let go.
class Follower<Item> implements AsyncIterableIterator<Item> {
  /** What is left to send of the page that ends at `pageEnd`, last first. */
  private pending: { position: number; item: Item }[] = [];
  private pageEnd: number;
  private callerChanged = false;
  private closed = false;
  private wake?: () => void;
  private unwatch?: () => void;

  constructor(
    private readonly context: Context,
    private position: number,
    private readonly select: Select<Item>,
  ) {
    this.pageEnd = position;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<Item>> {
    // A subscriber who has fallen behind must not go on with rights that they have since lost.
    this.unwatch ??= watchCaller(this.context, this.context.caller, () => {
      this.callerChanged = true;
      this.interrupt();
    });
    try {
      while (!this.closed) {
        if (this.callerChanged) await this.signInAgain();
        const next = this.pending.pop();
        this.position = next?.position ?? this.pageEnd;
        if (next) return { done: false, value: next.item };
        // This runs for every subscriber at every commit, so it waits only where it has to.
        const reading = this.readPage();
        if (reading) await reading;
      }
    } catch (error) {
      await this.return();
      throw error;
    }
    return this.return();
  }

  async return(): Promise<IteratorResult<Item>> {
    this.closed = true;
    this.unwatch?.();
    this.interrupt();
    return { done: true, value: undefined };
  }

  private async signInAgain(): Promise<void> {
    this.callerChanged = false;
    this.pending = [];
    this.pageEnd = this.position;
    // The resolvers of each event read the caller from this same context.
    this.context.caller = await signInAgain(this.context, this.context.caller);
  }

  private readPage(): Promise<void> | void {
    const { feed } = this.context;
    const entries = feed.recentAfter(this.position, PAGE);
    if (!entries) return this.readStoredPage();
    if (entries.length > 0) return this.selectFrom(entries);
    if (this.closed || this.callerChanged) return;
    return new Promise((resolve) => {
      this.wake = resolve;
      feed.whenPast(this.position, resolve);
    });
  }

  private async readStoredPage(): Promise<void> {
    const entries = await this.context.feed.storedAfter(this.position, PAGE);
    if (!entries) throw expired();
    await this.selectFrom(entries);
  }

  private selectFrom(entries: LogEntry[]): Promise<void> | void {
    const keep = (items: (Item | undefined)[]) => {
      for (const [index, { position }] of entries.entries()) {
        const item = items[index];
        if (item !== undefined) this.pending.push({ position, item });
        this.pageEnd = position;
      }
      this.pending.reverse();
    };
    const items = entries.map(this.select);
    const isPending = items.some((item) => item instanceof Promise);
    // oxlint-disable-next-line typescript/await-thenable -- some of them are promises
    return isPending ? Promise.all(items).then(keep) : keep(items as (Item | undefined)[]);
  }

  private interrupt(): void {
    if (!this.wake) return;
    this.context.feed.forget(this.wake);
    this.wake();
  }
}
