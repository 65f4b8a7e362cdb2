import { z } from "zod";
import { groupBy } from "../../db/batcher.js";
import { hasRole } from "../../rlhf/access.js";
import { type Figures, figuresOf } from "../../rlhf/report.js";
import { currentTime } from "../context.js";
import { reference } from "../inputs.js";
import { useCase } from "../use-case.js";
import { enter } from "./members.js";
import { overdueDeliveries, overdueReworks } from "./records.js";

export interface Report extends Figures {
  /** Null for a caller who could still review a record, since it would say who wrote it. */
  byAuthor: () => Promise<(Figures & { key: string })[] | null>;
  byDay: () => Promise<(Figures & { key: string })[]>;
}

type Column = "programId" | "authorId" | "day";

const day = z.iso.date("give a date as YYYY-MM-DD").nullish();

export const getRlhfReport = useCase(
  "read",
  z.object({ program: reference, from: day, to: day }),
  async (context, input): Promise<Report> => {
    const { program, member } = await enter(context, input.program, ["reader", "manager"]);
    const { rlhfTally, rlhfTotal, rlhfRecord } = context.store.prisma;
    const where = {
      programId: program.id,
      day: { gte: input.from ?? undefined, lte: input.to ?? undefined },
    };
    const now = currentTime(context);
    const annotates = hasRole(member, "annotator");

    async function talliesBy(column: Column) {
      if (column === "programId" && input.from == null && input.to == null) {
        const totals = await rlhfTotal.findMany({ where: { programId: program.id } });
        return totals.map(({ programId, key, count }) => ({ part: programId, key, count }));
      }
      const sums = await rlhfTally.groupBy({ by: [column, "key"], where, _sum: { count: true } });
      return sums.map((row) => ({ part: row[column], key: row.key, count: row._sum.count ?? 0 }));
    }

    async function figuresBy(column: Column) {
      const overdue = async (condition: object) => {
        const rows = await rlhfRecord.groupBy({
          by: [column],
          where: { ...where, ...condition },
          _count: true,
        });
        return new Map(rows.map((row) => [row[column], row._count]));
      };
      const [tallies, deliveries, reworks] = await Promise.all([
        talliesBy(column),
        overdue(overdueDeliveries(now)),
        overdue(overdueReworks(now)),
      ]);
      return [...groupBy(tallies, ({ part }) => part)]
        .map(([key, rows]) => {
          const counts = Object.fromEntries(rows.map((row) => [row.key, row.count]));
          return {
            key,
            ...figuresOf(
              counts,
              { deliveries: deliveries.get(key) ?? 0, reworks: reworks.get(key) ?? 0 },
              program,
              annotates,
            ),
          };
        })
        .toSorted((a, b) => a.key.localeCompare(b.key));
    }

    const [whole = figuresOf({}, { deliveries: 0, reworks: 0 }, program)] =
      await figuresBy("programId");
    const couldReview = annotates && whole.counts.inReview > 0;
    return {
      ...whole,
      byAuthor: async () => (couldReview ? null : figuresBy("authorId")),
      byDay: () => figuresBy("day"),
    };
  },
);
