/** Writes all that a workspace has changed, in one statement. */
import { type Appended, appendTo, type LogEntry, selectAppended } from "./event-log.js";
import {
  type Row,
  toAssignmentRow,
  toAssignmentUpdate,
  toProcessRow,
  toProcessUpdate,
} from "./process-rows.js";
import { seatChanges } from "./seats.js";
import { insertInto, overwrite, type Query, update } from "./sql.js";
import { toTaskRow } from "./tasks.js";
import { changedAssignments, type Workspace } from "./workspace.js";
import { Write } from "./write.js";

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
  const processes: Rows = { made: [], changed: [] };
  const assignments: Rows = { made: [], changed: [] };
  const seats: object[] = [];
  const closedSeatIds: string[] = [];
  for (const { before, after, version } of workspace.changes()) {
    if (before) processes.changed.push(toProcessUpdate(after, version));
    else processes.made.push(toProcessRow(after, version));
    for (const assignment of changedAssignments(before, after)) {
      if (before?.assignments[assignment.number])
        assignments.changed.push(toAssignmentUpdate(assignment));
      else assignments.made.push(toAssignmentRow(assignment));
    }
    const { rows, closedIds } = seatChanges(before, after);
    seats.push(...rows);
    closedSeatIds.push(...closedIds);
  }

  addRows(write, "ReviewProcess", processes);
  addRows(write, "ReviewAssignment", assignments);
  write.stepOn(
    seats,
    "seats",
    (json) =>
      `${insertInto("Seat", json)} ON CONFLICT (id, pool) ${overwrite("open", "rank", "barredPools", "details")}`,
  );
  write.stepOn(
    closedSeatIds,
    "closed",
    (json) => `DELETE FROM "Seat" WHERE id = ANY(ARRAY(SELECT json_array_elements_text(${json})))`,
  );
  write.stepOn(workspace.idempotencyKeys, "keys", (json) => insertInto("IdempotencyKey", json));
  write.stepOn(workspace.tasks.map(toTaskRow), "tasks", (json) => insertInto("Task", json));
}

interface Rows {
  made: Row[];
  /** Each has its id, and then the columns to set. */
  changed: Row[];
}

function addRows(write: Write, table: string, { made, changed }: Rows): void {
  write.stepOn(made, `new_${table}`, (json) => insertInto(table, json));
  write.stepOn(changed, `changed_${table}`, (json) =>
    update(table, json, Object.keys(changed[0]!).slice(1)),
  );
}
