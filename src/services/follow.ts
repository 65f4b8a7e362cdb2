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
  /** The entries of the page being sent, last first. */
  private pending: { position: number; item: Item | undefined }[] = [];
  private callerChanged = false;
  private closed = false;
  private wake?: () => void;
  private unwatch?: () => void;

  constructor(
    private readonly context: Context,
    private position: number,
    private readonly select: Select<Item>,
  ) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<Item>> {
    // A subscriber who has fallen behind must not go on with rights that they have since lost.
    this.unwatch ??= watchCaller(this.context, this.context.caller, () => {
      this.callerChanged = true;
      this.wake?.();
    });
    try {
      while (!this.closed) {
        if (this.callerChanged) await this.signInAgain();
        const next = this.pending.pop();
        if (!next) await this.readPage();
        else {
          this.position = next.position;
          if (next.item !== undefined) return { done: false, value: next.item };
        }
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
    this.wake?.();
    return { done: true, value: undefined };
  }

  private async signInAgain(): Promise<void> {
    this.callerChanged = false;
    this.pending = [];
    // The resolvers of each event read the caller from this same context.
    this.context.caller = await signInAgain(this.context, this.context.caller);
  }

  private async readPage(): Promise<void> {
    const { feed } = this.context;
    const entries = await feed.entriesAfter(this.position, PAGE);
    if (!entries) throw expired();
    if (this.closed || this.callerChanged) return;
    if (entries.length === 0) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        feed.whenPast(this.position, resolve);
      });
      if (this.wake) feed.forget(this.wake);
      return;
    }
    const items = await Promise.all(entries.map(async (entry) => this.select(entry)));
    this.pending = entries
      .map(({ position }, index) => ({ position, item: items[index] }))
      .reverse();
  }
}
