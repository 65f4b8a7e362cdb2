/** Writes all that a workspace has changed, in one statement. */
import { toAssignmentRow, toProcessRow } from "./process-rows.js";
import { seatChanges } from "./seats.js";
import { insertInto, overwrite, type Query, statement } from "./sql.js";
import { toTaskRow } from "./tasks.js";
import { changedAssignments, type Workspace } from "./workspace.js";

const SAVE = statement(
  "save",
  `WITH processes AS (
     ${insertInto("ReviewProcess", "$1")} ON CONFLICT (id)
     ${overwrite("status", "outcome", "inconclusiveReason", "nodes", "version", "wakeAt", "finishedAt")}
   ), assignments AS (
     ${insertInto("ReviewAssignment", "$2")} ON CONFLICT (id)
     ${overwrite("status", "usage", "judgment", "assistance", "declineReason", "expiryCause", "settledAt")}
   ), seats AS (
     ${insertInto("Seat", "$3")} ON CONFLICT (id, pool)
     ${overwrite("open", "rank", "barredPools", "details")}
   ), closed AS (
     DELETE FROM "Seat" WHERE id = ANY($4::text[])
   ), keys AS (
     ${insertInto("IdempotencyKey", "$5")}
   )
   ${insertInto("Task", "$6")}`,
);

export function save(query: Query, workspace: Workspace): Promise<unknown> {
  const changes = workspace.changes();
  if (changes.length === 0) return Promise.resolve();
  const seats = changes.map(({ before, after }) => seatChanges(before, after));
  const assignments = changes.flatMap(({ before, after }) => changedAssignments(before, after));
  return query(
    SAVE,
    JSON.stringify(changes.map(({ after, version }) => toProcessRow(after, version))),
    JSON.stringify(assignments.map(toAssignmentRow)),
    JSON.stringify(seats.flatMap(({ rows }) => rows)),
    seats.flatMap(({ closedIds }) => closedIds),
    JSON.stringify(workspace.idempotencyKeys),
    JSON.stringify(workspace.tasks.map(toTaskRow)),
  );
}
