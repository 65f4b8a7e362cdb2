import { EventEmitter } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { batcher, type Call } from "./batcher.js";
import type { Clock } from "./clock.js";
import type { Database } from "./database.js";
import {
  continues,
  EVENT_CHANNEL,
  type LogEntry,
  type LogEvent,
  notifyOthers,
  readEvents,
} from "./event-log.js";
import { type Query, queryOn } from "./sql.js";

const PAGE = 1000;
const RECENT = 4096;
const POLL_MS = 1000;
const NOTIFY_GAP_MS = 20;

/** Waits for something, and is woken when there may be more of it. It must not throw. */
export interface Reader {
  wake(): void;
}

type Watcher = (event: LogEvent, position: number) => void;

const userOf = (event: LogEvent): string | undefined =>
  event.type === "access" || event.type === "eligibility" ? event.userId : undefined;

/**
 * This instance's one reader of the event log. Subscribers keep a position and no queue: those who
 * keep up share the recent entries held here, and those who fall behind read the table.
 */
export class Feed {
  private recent: LogEntry[] = [];
  private head = 0;
  /** Emits the id of each user whose access or eligibility changes. */
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly readers = new Set<Reader>();
  private readonly watchers = new Set<Watcher>();
  private readonly query: Query;
  private reading?: Promise<number>;
  /** Reads on, and gives the log's end. Those who ask together share a read that begins after that. */
  private readonly readOn = batcher(
    async (calls: Call<void, number>[]) => {
      const end = await (this.reading = this.readPage());
      for (const call of calls) call.resolve(end);
    },
    { size: Infinity, concurrency: 1 },
  );
  /** The last position that this instance wrote. */
  private committed = 0;
  private notifying?: Promise<void>;
  private stopped = false;
  private cancelPoll?: () => void;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly onError: (error: unknown) => void,
  ) {
    this.query = queryOn(database.pool);
  }

  async start(): Promise<void> {
    this.head = (await readEvents(this.query, 0, 0)).head;
    await this.database.listen(EVENT_CHANNEL, (head) => {
      if (head === undefined || Number(head) > this.head) this.catchUp();
    });
    this.poll();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.cancelPoll?.();
    await Promise.allSettled([this.reading, this.notifying]);
  }

  /** The last position that this instance has read. */
  get position(): number {
    return this.head;
  }

  /** Takes what this instance has just committed, which saves reading it back. */
  deliver(entries: LogEntry[]): void {
    this.take(entries);
    this.committed = Math.max(this.committed, entries.at(-1)?.position ?? 0);
    if (entries.length > 0)
      this.notifying ??= this.notify()
        .catch(this.onError)
        .finally(() => (this.notifying = undefined));
  }

  /**
   * A NOTIFY in each commit would make all commits queue on one lock, and wake every listener each
   * time. One that a crash loses costs the others a poll's delay.
   */
  private async notify(): Promise<void> {
    for (let told = 0; told < this.committed; await pause(NOTIFY_GAP_MS)) {
      told = this.committed;
      await notifyOthers(this.query, told);
    }
  }

  private take(entries: LogEntry[]): void {
    const fresh = entries.filter(({ position }) => position > this.head);
    if (fresh[0]?.position === this.head + 1) this.accept(fresh);
    else if (fresh.length > 0) this.catchUp();
  }

  /** The entry at a position, if it is in memory. */
  recentAt(position: number): LogEntry | undefined {
    return this.recent[this.recent.length - 1 - (this.head - position)];
  }

  /** The entries that follow one that is in memory. */
  recentAfter(position: number, limit: number): LogEntry[] {
    const start = this.recent.length - (this.head - position);
    return this.recent.slice(start, start + limit);
  }

  /** The entries after a position, from the table, or null if they were pruned. */
  async storedAfter(position: number, limit: number): Promise<LogEntry[] | null> {
    const page = await readEvents(this.query, position, Math.min(this.head - position, limit));
    return continues(page, position) ? page.entries : null;
  }

  /** Whether the log can be followed from a position without a gap. */
  async holds(position: number): Promise<boolean> {
    return continues(await readEvents(this.query, position, 1), position);
  }

  /** Wakes a reader whenever there are more entries, until it is forgotten. */
  follow(reader: Reader): void {
    this.readers.add(reader);
  }

  forget(reader: Reader): void {
    this.readers.delete(reader);
  }

  /** Resolves when this instance has read the log up to a position that the database has reached. */
  async reach(position: number): Promise<void> {
    if (this.head < position) await this.readToEnd();
  }

  /** Resolves when this instance has read every event that was committed before the call. */
  async readToEnd(): Promise<void> {
    // Not to the latest end, which a busy writer could keep ahead for ever.
    for (let end = Infinity; this.head < end;) end = Math.min(end, await this.readOn());
  }

  /** How many committed events this instance has yet to read. */
  async lag(): Promise<number> {
    return Math.max(0, (await readEvents(this.query, 0, 0)).head - this.head);
  }

  /** Calls back if a user's rights may have changed since a position. Returns its undoing. */
  watchUser(
    { id, position }: { id: string | null; position: number },
    callback: () => void,
  ): () => void {
    if (id === null) return () => {};
    const missed = this.head - position;
    const concerns = ({ event }: LogEntry) => userOf(event) === id;
    if (missed > this.recent.length || (missed > 0 && this.recent.slice(-missed).some(concerns)))
      callback();
    this.changes.on(id, callback);
    return () => this.changes.off(id, callback);
  }

  /** Calls back with every event from now on. Returns its undoing. */
  watchAll(callback: Watcher): () => void {
    this.watchers.add(callback);
    return () => this.watchers.delete(callback);
  }

  private accept(entries: LogEntry[]): void {
    this.head = entries.at(-1)?.position ?? this.head;
    this.recent.push(...entries.slice(-RECENT));
    if (entries.length > RECENT || this.recent.length > 2 * RECENT)
      this.recent = this.recent.slice(-RECENT);
    for (const { event, position } of entries) {
      const userId = userOf(event);
      if (userId) this.changes.emit(userId);
      for (const watcher of this.watchers) watcher(event, position);
    }
    for (const reader of this.readers) reader.wake();
  }

  /** A notification can be lost, so the table is also read at a slow beat. */
  private poll(): void {
    this.cancelPoll = this.clock.at(this.clock.now() + POLL_MS, () => {
      this.catchUp();
      this.poll();
    });
  }

  private catchUp(): void {
    this.readToEnd().catch(this.onError);
  }

  private async readPage(): Promise<number> {
    const from = this.head;
    if (this.stopped) return from;
    const { head, entries } = await readEvents(this.query, from, PAGE);
    const first = entries[0]?.position ?? head + 1;
    if (head < from || first > this.head + 1) this.skipTo(first - 1);
    this.take(entries);
    return head;
  }

  /**
   * Entries were pruned unread, or the log has gone back, as after a failover to a standby that was
   * behind. Anything may have changed.
   */
  private skipTo(position: number): void {
    this.committed = Math.min(this.committed, position);
    this.head = position;
    this.recent = [];
    for (const userId of this.changes.eventNames()) this.changes.emit(userId);
    for (const watcher of this.watchers) watcher({ type: "terms" }, position);
    this.accept([]);
  }
}
