/** Keeping a copy: the accepted set, the changes to it, and events as they happen. */
import { z } from "zod";
import { acceptedPages } from "../../db/rlhf-rows.js";
import { refuse } from "../../engine/refusal.js";
import { hasRole, mayChange, type RecordView } from "../../rlhf/access.js";
import type { RecordDocument } from "../../rlhf/document.js";
import { documentOf, type RecordStatus } from "../../rlhf/record.js";
import { cursorAt, follow } from "../follow.js";
import { reference } from "../inputs.js";
import { fillPage, fromCursor, pageInput, toCursor } from "../pages.js";
import { useCase } from "../use-case.js";
import { enter, memberOf } from "./members.js";
import { showRecord } from "./records.js";

export interface Change {
  kind: "upsert" | "remove";
  recordId: string;
  document: RecordDocument | null;
}

const changeCursor = (programId: string, position: number): string =>
  toCursor([programId, position]);

/**
 * The cursor is taken before the first page, so a change made during a long export is in the
 * feed after it, whether or not the export saw it. Applying one twice is harmless.
 */
export const acceptedDocuments = useCase(
  "read",
  z.object({ program: reference }),
  async (context, input) => {
    const { program } = await enter(context, input.program, ["reader", "manager"]);
    const pages: AsyncIterable<string[]> = acceptedPages(context.store.query, program.id);
    return { cursor: changeCursor(program.id, program.changeHead), pages };
  },
);

export const listRlhfChanges = useCase(
  "read",
  pageInput.extend({ program: reference }),
  async (context, input) => {
    const { program } = await enter(context, input.program, ["reader", "manager"]);
    const programId = program.id;
    const [, after] =
      input.after == null
        ? [programId, 0]
        : fromCursor(input.after, z.tuple([z.literal(programId), z.int().min(0)]));
    if (after > program.changeHead)
      refuse(
        "INVALID_INPUT",
        "The cursor is ahead of this program's changes. Export it again.",
        "/after",
      );

    let gt = after;
    const page = await fillPage<Change>(input, async (take) => {
      const rows = await context.store.prisma.rlhfChange.findMany({
        where: { programId, position: { gt } },
        orderBy: { position: "asc" },
        take,
      });
      gt = rows.at(-1)?.position ?? gt;
      const edges = rows.map(async ({ position, kind, recordId }) => {
        const record = kind === "upsert" ? await context.load.rlhfRecord(recordId) : undefined;
        const node: Change = {
          kind: record ? "upsert" : "remove",
          recordId,
          document: record ? documentOf(record) : null,
        };
        return { cursor: changeCursor(programId, position), node };
      });
      return Promise.all(edges);
    });
    // An empty page still says where to go on from, so a sync can always store `endCursor`.
    page.pageInfo.endCursor ??= changeCursor(programId, after);
    return page;
  },
);

export interface RecordNotice {
  cursor: string;
  recordId: string;
  status: RecordStatus;
  record: RecordView | null;
}

export const followRecords = useCase(
  "read",
  z.object({ program: reference, after: reference.nullish() }),
  async (context, input) => {
    const { program } = await enter(context, input.program, ["author", "reader", "manager"]);
    return follow<RecordNotice>(context, input.after, async ({ position, event }) => {
      if (event.type !== "record" || event.programId !== program.id) return undefined;
      const member = memberOf(context.caller, program.id);
      if (!mayChange(event, member) && !(hasRole(member, "reader") && event.change))
        return undefined;
      const { recordId, status } = event;
      return {
        cursor: cursorAt(position),
        recordId,
        status,
        record: await showRecord(context, recordId),
      };
    });
  },
);
