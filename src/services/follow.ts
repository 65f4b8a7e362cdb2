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

class Follower<Item> extends Stream<Item> {
  /** What is left to send of the page that ends at `pageEnd`, last first. */
  private pending?: { position: number; item: Item }[];
  private pageEnd: number;
  private callerChanged = false;
  private unwatch?: () => void;

  constructor(
    private readonly context: Context,
    private position: number,
    private readonly select: Select<Item>,
  ) {
    super();
    this.pageEnd = position;
  }

  // This runs for every subscriber at every commit, so it waits and allocates only where it has to.
  protected poll(): Item | undefined {
    const { feed } = this.context;
    this.unwatch ??= this.watch();
    while (!this.callerChanged) {
      const next = this.pending?.pop();
      this.position = next?.position ?? this.pageEnd;
      if (next) return next.item;
      this.pending = undefined;
      if (this.position >= feed.position) return undefined;

      const entry = feed.recentAt(this.position + 1);
      if (!entry) return this.after(this.readStoredPage());
      const item = this.select(entry);
      if (item instanceof Promise) {
        // The rest of the page is selected with it, so that their reads are batched.
        const rest = feed.recentAfter(entry.position, PAGE);
        return this.after(this.keep([entry, ...rest], [item, ...rest.map(this.select)]));
      }
      this.position = this.pageEnd = entry.position;
      if (item !== undefined) return item;
    }
    return this.after(this.signInAgain());
  }

  private watch(): () => void {
    this.context.feed.follow(this);
    // A subscriber who has fallen behind must not go on with rights that they have since lost.
    return watchCaller(this.context, this.context.caller, () => {
      this.callerChanged = true;
      queueMicrotask(() => this.wake());
    });
  }

  protected release(): void {
    this.unwatch?.();
    this.context.feed.forget(this);
  }

  private async signInAgain(): Promise<void> {
    this.callerChanged = false;
    this.pending = undefined;
    this.pageEnd = this.position;
    // The resolvers of each event read the caller from this same context.
    this.context.caller = await signInAgain(this.context, this.context.caller);
    // The log has gone back.
    if (this.context.caller.position < this.position) throw expired();
  }

  private async readStoredPage(): Promise<void> {
    const entries = await this.context.feed.storedAfter(this.position, PAGE);
    if (!entries) throw expired();
    await this.keep(entries, entries.map(this.select));
  }

  private async keep(entries: LogEntry[], selecting: ReturnType<Select<Item>>[]): Promise<void> {
    // oxlint-disable-next-line typescript/await-thenable -- some of them are promises
    const items = await Promise.all(selecting);
    this.pending = [];
    for (const [index, { position }] of entries.entries()) {
      const item = items[index];
      if (item !== undefined) this.pending.push({ position, item });
      this.pageEnd = position;
    }
    this.pending.reverse();
  }
}
