/** The event log. Positions start at 1 and have no gaps, and their order is commit order. */
import type { EngineEvent } from "../engine/events.js";
import type { RecordStatus } from "../rlhf/record.js";
import { one, type Query, statement, toTimestamp } from "./sql.js";
import { messageOf, WEBHOOK } from "./webhook-messages.js";
import { Write } from "./write.js";

/** A user was disabled or lost a token, so their open connections must sign in again. */
export interface AccessEvent {
  type: "access";
  userId: string;
}

/** There is a new task of this kind. */
export interface TaskEvent {
  type: "task";
  kind: string;
}

/** A verification run has finished. */
export interface RunEvent {
  type: "run";
  runId: string;
  contractId: string;
  subjectId: string;
}

/** An RLHF record has changed. `change` marks its entry to or exit from the accepted set. */
export interface RecordEvent {
  type: "record";
  programId: string;
  recordId: string;
  authorId: string;
  status: RecordStatus;
  change: "upsert" | "remove" | null;
}

/** A problem's priority has changed, or whether a campaign is public. Any process may be affected. */
export interface TermsEvent {
  type: "terms";
}

export type LogEvent = TermsEvent | EngineEvent | RunEvent | RecordEvent | AccessEvent | TaskEvent;

export interface LogEntry<Event extends LogEvent = LogEvent> {
  position: number;
  event: Event;
}

export const EVENT_CHANNEL = "empanel_events";

const DELIVERIES_QUEUED: TaskEvent = { type: "task", kind: WEBHOOK };

export interface Appended {
  head: string;
  added: number;
}

/** Must be a transaction's last statement: every other writer waits on it until the commit. */
export function appendEvents(query: Query, events: LogEvent[], now: number): Promise<LogEntry[]> {
  if (events.length === 0) return Promise.resolve([]);
  const write = new Write();
  const entriesOf = appendTo(write, events, now);
  return one(write.send<Appended>(query, selectAppended())).then(entriesOf);
}

export const selectAppended = (more: string[] = []): string =>
  `SELECT ${["head::text", "added", ...more].join(", ")} FROM counter`;

/**
 * Adds the steps that append events and queue their webhooks, and returns what reads the result.
 * Given a position, the step `counter` has a row only if the log ended there.
 */
export function appendTo(
  write: Write,
  events: LogEvent[],
  now: number,
  position?: number,
): (appended: Appended) => LogEntry[] {
  const at = write.value(toTimestamp(now), "timestamptz");
  const queues = addDeliveries(write, events, now, at);
  // If any endpoint wants a message, one more event is appended, which wakes those who deliver.
  const offered = queues ? [...events, DELIVERIES_QUEUED] : events;
  const added = `${write.value(events.length, "int")} ${queues ? "+ (EXISTS (SELECT FROM wanted))::int" : ""}`;
  const isAt = position === undefined ? "" : `AND head = ${write.value(position, "bigint")}`;
  write.step(
    "counter",
    `UPDATE "EventCounter" SET head = head + ${added} WHERE id = 1 ${isAt} RETURNING head, ${added} AS added`,
  );
  write.step(
    "appended",
    `INSERT INTO "Event" (position, body, "createdAt") SELECT head - added + n, body, ${at}
     FROM counter, jsonb_array_elements(${write.value(JSON.stringify(offered), "jsonb")}) WITH ORDINALITY AS events (body, n)
     WHERE n <= added`,
  );
  if (queues) write.step("queued", queues);
  return ({ head, added }) => {
    const first = Number(head) - added + 1;
    return offered.slice(0, added).map((event, index) => ({ position: first + index, event }));
  };
}

/** Adds the step `wanted`, if any event has a message. Returns the step that must follow `counter`. */
function addDeliveries(write: Write, events: LogEvent[], now: number, at: string): string | null {
  const messages = events.flatMap((event, index) => {
    const message = messageOf(event);
    return message ? { n: index + 1, message: { ...message, occurredAt: now } } : [];
  });
  if (messages.length === 0) return null;
  write.step(
    "wanted",
    `SELECT n, message || jsonb_build_object('endpointId', e.id) AS delivery, e.id
     FROM "WebhookEndpoint" e
     JOIN jsonb_to_recordset(${write.value(JSON.stringify(messages), "jsonb")}) AS messages (n int, message jsonb)
       ON message->>'event' = ANY(e.events::text[])`,
  );
  return `INSERT INTO "Task" (kind, key, payload, "runAt", attempts)
    SELECT '${WEBHOOK}', 'msg_' || lpad(to_hex(head - added + n), 12, '0') || substr(id, 5), delivery, ${at}, 0
    FROM counter, wanted`;
}

const NOTIFY = statement("notify", `SELECT pg_notify('${EVENT_CHANNEL}', $1::text)`);

export const notifyOthers = (query: Query, head: number): Promise<unknown> =>
  query(NOTIFY, String(head));

const READ = statement<{ head: string; entries: LogEntry[] }>(
  "read_events",
  `SELECT head::text, (
     SELECT coalesce(json_agg(page), '[]') FROM (
       SELECT position, body AS event FROM "Event"
       WHERE position > $1::text::bigint ORDER BY position LIMIT $2::int
     ) AS page
   ) AS entries
   FROM "EventCounter"`,
);

export interface LogPage {
  head: number;
  entries: LogEntry[];
}

export async function readEvents(query: Query, after: number, limit: number): Promise<LogPage> {
  const { head, entries } = await one(query(READ, String(after), limit));
  return { head: Number(head), entries };
}

/** Whether a page that was read after a position really continues from it. */
export const continues = ({ head, entries }: LogPage, after: number): boolean =>
  entries[0] ? entries[0].position === after + 1 : head === after;

// Only a run from the very start goes, so that instances whose clocks differ leave no hole.
const PRUNE = statement<{ count: number }>(
  "prune_events",
  `WITH oldest AS (
     SELECT position, bool_and("createdAt" < $1::timestamptz) OVER (ORDER BY position) AS old
     FROM (SELECT position, "createdAt" FROM "Event" ORDER BY position LIMIT 10000) AS start
   ), pruned AS (
     DELETE FROM "Event" WHERE position <= (SELECT max(position) FROM oldest WHERE old) RETURNING 1
   )
   SELECT count(*)::int FROM pruned`,
);

export async function pruneEvents(query: Query, before: number): Promise<void> {
  while ((await one(query(PRUNE, toTimestamp(before)))).count > 0);
}
