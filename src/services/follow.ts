/** Follows the event log for one subscriber: from a cursor, in order, with no gap or repeat. */
import type { LogEntry } from "../db/event-log.js";
import { refuse } from "../engine/refusal.js";
import type { Context } from "./context.js";
import { RequestError } from "./errors.js";
import { signInAgain, watchCaller } from "./sign-in.js";
import { Stream } from "./stream.js";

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
): Promise<Stream<Item>> {
  return new Follower(context, await positionOf(context, after), select);
}

const NONE: never[] = [];

class Follower<Item> extends Stream<Item> {
  /** What is left to send of the page that ends at `pageEnd`, last first. */
  private pending: { position: number; item: Item }[] = NONE;
  private pageEnd: number;
  private callerChanged = false;
  private unwatch?: () => void;
  private readonly onEntry = () => this.wake();

  constructor(
    private readonly context: Context,
    private position: number,
    private readonly select: Select<Item>,
  ) {
    super();
    this.pageEnd = position;
  }

  protected poll(): Item | undefined {
    const { feed } = this.context;
    // A subscriber who has fallen behind must not go on with rights that they have since lost.
    this.unwatch ??= watchCaller(this.context, this.context.caller, () => {
      this.callerChanged = true;
      queueMicrotask(this.onEntry);
    });
    for (;;) {
      if (this.callerChanged) return this.after(this.signInAgain());
      const next = this.pending.pop();
      this.position = next?.position ?? this.pageEnd;
      if (next) return next.item;
      this.pending = NONE;

      const entries = feed.recentAfter(this.position, PAGE);
      if (!entries) return this.after(this.readStoredPage());
      if (entries.length === 0) return void feed.whenMore(this.onEntry);
      // This runs for every subscriber at every commit, so it waits only where it has to.
      const selecting = this.selectFrom(entries);
      if (selecting) return this.after(selecting);
    }
  }

  protected release(): void {
    this.unwatch?.();
    this.context.feed.forget(this.onEntry);
  }

  private async signInAgain(): Promise<void> {
    this.callerChanged = false;
    this.pending = NONE;
    this.pageEnd = this.position;
    // The resolvers of each event read the caller from this same context.
    this.context.caller = await signInAgain(this.context, this.context.caller);
  }

  private async readStoredPage(): Promise<void> {
    const entries = await this.context.feed.storedAfter(this.position, PAGE);
    if (!entries) throw expired();
    await this.selectFrom(entries);
  }

  private selectFrom(entries: LogEntry[]): Promise<void> | void {
    const items = entries.map(this.select);
    if (!items.some((item) => item instanceof Promise))
      return this.keep(entries, items as (Item | undefined)[]);
    // oxlint-disable-next-line typescript/await-thenable -- some of them are promises
    return Promise.all(items).then((selected) => this.keep(entries, selected));
  }

  private keep(entries: LogEntry[], items: (Item | undefined)[]): void {
    const pending = [];
    for (const [index, { position }] of entries.entries()) {
      const item = items[index];
      if (item !== undefined) pending.push({ position, item });
      this.pageEnd = position;
    }
    this.pending = pending.reverse();
  }
}
