/** RLHF records as they are stored. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { RecordContent, RecordDocument } from "../rlhf/document.js";
import { documentOf, type RlhfRecord } from "../rlhf/record.js";
import { talliesOf } from "../rlhf/tallies.js";
import { Prisma, type RlhfRecord as RecordRow } from "./generated/prisma/client.js";
import { sendAhead } from "./send-ahead.js";
import { insertInto, overwrite, type Query, statement } from "./sql.js";

export function fromRecordRow({ document, labels: _labels, ...columns }: RecordRow): RlhfRecord {
  return {
    ...(columns as unknown as RlhfRecord),
    content: document === null ? null : contentIn(JSON.parse(document)),
  };
}

function contentIn(document: RecordDocument): RecordContent {
  const {
    record_id: _id,
    source_ticket_id: _ticket,
    delivered_at: _at,
    review: _review,
    ...content
  } = document;
  return content;
}

function toRecordRow(record: RlhfRecord): object {
  const { content, ...columns } = record;
  return {
    ...columns,
    document: content && JSON.stringify(documentOf(record) ?? content),
    labels: content?.labels,
  };
}

export interface RecordChange {
  before: RlhfRecord | undefined;
  after: RlhfRecord;
}

function tallyRows(changes: RecordChange[]): object[] {
  const rows = new Map<string, Prisma.RlhfTallyCreateInput>();
  function add(record: RlhfRecord, sign: number): void {
    const { programId, day, authorId } = record;
    for (const [key, count] of talliesOf(record)) {
      const id = `${day} ${authorId} ${key}`;
      rows.set(id, {
        programId,
        day,
        authorId,
        key,
        count: (rows.get(id)?.count ?? 0) + sign * count,
      });
    }
  }
  for (const { before, after } of changes) {
    if (before) add(before, -1);
    add(after, 1);
  }
  return [...rows.values()].filter(({ count }) => count !== 0);
}

const CHANGING = Object.keys(Prisma.RlhfRecordScalarFieldEnum).filter((column) => column !== "id");

const SAVE = statement(
  "save_records",
  `WITH records AS (${insertInto("RlhfRecord", "$1")} ON CONFLICT (id) ${overwrite(...CHANGING)}),
   totals AS (
     INSERT INTO "RlhfTotal" AS stored ("programId", key, count)
     SELECT "programId", key, sum(count) FROM json_populate_recordset(null::"RlhfTally", $2::json) GROUP BY 1, 2
     ON CONFLICT ("programId", key) DO UPDATE SET count = stored.count + EXCLUDED.count
   )
   ${insertInto("RlhfTally", "$2")} ON CONFLICT ("programId", day, "authorId", key)
   DO UPDATE SET count = stored.count + EXCLUDED.count`,
);

export async function saveRecords(query: Query, changes: RecordChange[]): Promise<void> {
  await query(
    SAVE,
    JSON.stringify(changes.map(({ after }) => toRecordRow(after))),
    JSON.stringify(tallyRows(changes)),
  );
}

// The second is the one change that the triggers allow on a settled assignment.
const ERASE = statement(
  "erase_subjects",
  `WITH materials AS (
     UPDATE "Material" SET excerpt = NULL WHERE "subjectId" = ANY($1::text[]) RETURNING "contentId"
   ), assignments AS (
     UPDATE "ReviewAssignment"
     SET judgment = erased_judgment(status, judgment), assistance = NULL, "declineReason" = NULL
     WHERE "processId" = ANY(ARRAY(SELECT id FROM "ReviewProcess" WHERE "subjectId" = ANY($1::text[])))
   )
   DELETE FROM "Chunk" WHERE "contentId" = ANY(ARRAY(SELECT "contentId" FROM materials))`,
);

/** Erases the artifacts of withdrawn subjects, and all the free text of their reviews. */
export async function eraseSubjects(query: Query, subjectIds: string[]): Promise<void> {
  await query(ERASE, subjectIds);
}

const ACCEPTED = statement<{ id: string; document: string }>(
  "accepted_documents",
  `SELECT id, document FROM "RlhfRecord"
   WHERE "programId" = $1::text AND status = 'accepted' AND id > $2::text ORDER BY id LIMIT $3::int`,
);

/** A query reads this much, to spare round trips. It is handed on in parts, which die young. */
const PAGE_CHARACTERS = 400_000;
const PAGE_RECORDS = 200;
const PARTS = 4;

/** Oldest first, one short query a page. A page is sized by the records of the one before. */
export async function* acceptedPages(query: Query, programId: string): AsyncGenerator<string[]> {
  let reading = query(ACCEPTED, programId, "", 20);
  for (;;) {
    const rows = await reading;
    const last = rows.at(-1);
    if (!last) return;
    const documents = rows.map(({ document }) => document);
    const characters = documents.reduce((total, document) => total + document.length, 0);
    const limit = Math.min(PAGE_RECORDS, Math.ceil((PAGE_CHARACTERS * rows.length) / characters));
    // The next page is read while this one is sent.
    reading = query(ACCEPTED, programId, last.id, limit);
    await sendAhead(reading);
    // Other requests get a turn between the parts.
    const part = Math.ceil(limit / PARTS);
    for (let from = 0; from < documents.length; from += part) {
      if (from > 0) await nextTurn();
      yield documents.slice(from, from + part);
    }
  }
}
