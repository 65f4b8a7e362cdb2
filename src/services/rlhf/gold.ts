/** The client's own labels, against which authors' scores are held. */
import { z } from "zod";
import { fromRecordRow } from "../../db/rlhf-rows.js";
import { Refusal, type UserError } from "../../engine/refusal.js";
import { mayRead } from "../../rlhf/access.js";
import { scoresOf } from "../../rlhf/record.js";
import { withoutScores } from "../../rlhf/submission.js";
import { action } from "../action.js";
import { reference } from "../inputs.js";
import { useCase } from "../use-case.js";
import { withLedger } from "./ledger.js";
import { enter, WRITE } from "./members.js";

const score = z.int().min(1).max(5);
const label = z.object({ recordId: reference, scoreRejected: score, scorePreferred: score });

/** All or none. A second label for a record replaces the first. */
export const addGoldLabels = action(
  "addGoldLabels",
  WRITE,
  z.object({ program: reference, labels: z.array(label).max(1000) }),
  async (context, input, touch) => {
    const { program, member } = await enter(context, input.program, ["reader", "manager"]);
    const where = { id: { in: input.labels.map(({ recordId }) => recordId) } };
    await withLedger(context, { programId: program.id, where }, (ledger) => {
      const errors: UserError[] = [];
      for (const [
        index,
        { recordId, scoreRejected: rejected, scorePreferred: preferred },
      ] of input.labels.entries()) {
        const record = ledger.get(recordId);
        if (record && mayRead(record, member))
          ledger.put({
            ...record,
            goldScores: { author: scoresOf(record), other: { rejected, preferred } },
          });
        else
          errors.push({
            code: "NOT_FOUND",
            message: "There is no such record that you can read.",
            path: `/labels/${index}/recordId`,
          });
      }
      if (errors.length > 0) throw new Refusal(errors);
      touch(...where.id.in);
    });
    return program;
  },
);

/** Accepted records that have no gold label, at random and without their scores. */
export const drawLabellingSample = useCase(
  "read",
  z.object({ program: reference, size: z.int().min(1).max(1000) }),
  async (context, input) => {
    const { program } = await enter(context, input.program, ["reader", "manager"]);
    const { prisma } = context.store;
    const drawn = await prisma.$queryRaw<{ id: string }[]>`
    SELECT id FROM "RlhfRecord" WHERE "programId" = ${program.id} AND status = 'accepted' AND "goldScores" IS NULL
    ORDER BY random() LIMIT ${input.size}`;
    const rows = await prisma.rlhfRecord.findMany({
      where: { id: { in: drawn.map(({ id }) => id) }, status: "accepted" },
    });
    return rows
      .map(fromRecordRow)
      .map(({ id, content }) => ({ record_id: id, ...(content && withoutScores(content)) }));
  },
);
