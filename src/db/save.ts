/** Writes all that a workspace has changed, in one statement. */
import { type Appended, appendTo, type LogEntry, selectAppended } from "./event-log.js";
import { toAssignmentRow, toProcessRow } from "./process-rows.js";
import { seatChanges } from "./seats.js";
import { insertInto, overwrite, type Query, update } from "./sql.js";
import { toTaskRow } from "./tasks.js";
import { changedAssignments, type Workspace } from "./workspace.js";
import { Write } from "./write.js";

/** The columns that can change once a row is made. */
const CHANGING = {
  ReviewProcess: [
    "status",
    "outcome",
    "inconclusiveReason",
    "nodes",
    "version",
    "wakeAt",
    "finishedAt",
  ],
  ReviewAssignment: [
    "status",
    "context",
    "usage",
    "judgment",
    "assistance",
    "declineReason",
    "expiryCause",
    "settledAt",
  ],
};

type Row = Record<string, unknown>;

/** For rows that are locked. The caller appends the events. */
export function save(query: Query, workspace: Workspace): Promise<unknown> {
  if (workspace.events.length === 0) return Promise.resolve();
  const write = new Write();
  addChanges(write, workspace);
  return write.send(query);
}

/**
 * Saves and appends the events, if the log still ends at `position`. Otherwise it writes nothing
 * and returns null.
 */
export async function saveAt(
  query: Query,
  workspace: Workspace,
  position: number,
): Promise<LogEntry[] | null> {
  const write = new Write();
  const entriesOf = appendTo(write, workspace.events, workspace.now, position);
  write.dependOn("counter");
  addChanges(write, workspace);
  // It must not slip into the middle of a transaction that is changing what it rests on.
  const problemIds = workspace.changes().flatMap(({ after }) => after.subject.problemId ?? []);
  const locks = [
    locking(write, "User", workspace.reviewerIds(), "NO KEY UPDATE"),
    locking(write, "Problem", problemIds, "SHARE"),
  ];
  const [appended] = await write.send<Appended>(query, selectAppended(locks.flat()));
  return appended ? entriesOf(appended) : null;
}

/** As a column, since a step that only reads is run only if its result is used. */
const locking = (write: Write, table: string, ids: string[], mode: string): string[] =>
  ids.length === 0
    ? []
    : [
        `(SELECT count(*) FROM (SELECT FROM "${table}" WHERE id = ANY(${write.value(ids, "text[]")}) FOR ${mode}) AS locked)`,
      ];

function addChanges(write: Write, workspace: Workspace): void {
  const changes = workspace.changes();
  const processes = changes.map(({ before, after, version }) => ({
    row: toProcessRow(after, version),
    isNew: !before,
  }));
  const assignments = changes.flatMap(({ before, after }) =>
    changedAssignments(before, after).map((assignment) => ({
      row: toAssignmentRow(assignment),
      isNew: !before?.assignments[assignment.number],
    })),
  );
  addRows(write, "ReviewProcess", processes);
  addRows(write, "ReviewAssignment", assignments);

  const seats = changes.map(({ before, after }) => seatChanges(before, after));
  write.stepOn(
    seats.flatMap(({ rows }) => rows),
    "seats",
    (json) =>
      `${insertInto("Seat", json)} ON CONFLICT (id, pool) ${overwrite("open", "rank", "barredPools", "details")}`,
  );
  write.stepOn(
    seats.flatMap(({ closedIds }) => closedIds),
    "closed",
    (json) => `DELETE FROM "Seat" WHERE id = ANY(ARRAY(SELECT json_array_elements_text(${json})))`,
  );
  write.stepOn(workspace.idempotencyKeys, "keys", (json) => insertInto("IdempotencyKey", json));
  write.stepOn(workspace.tasks.map(toTaskRow), "tasks", (json) => insertInto("Task", json));
}

function addRows(
  write: Write,
  table: keyof typeof CHANGING,
  rows: { row: Row; isNew: boolean }[],
): void {
  const columns = CHANGING[table];
  const made = rows.filter(({ isNew }) => isNew).map(({ row }) => row);
  const changed = rows.filter(({ isNew }) => !isNew).map(({ row }) => pick(row, columns));
  write.stepOn(made, `new_${table}`, (json) => insertInto(table, json));
  write.stepOn(changed, `changed_${table}`, (json) => update(table, json, columns));
}

function pick(row: Row, columns: string[]): Row {
  const picked: Row = { id: row.id };
  for (const column of columns) picked[column] = row[column];
  return picked;
}
