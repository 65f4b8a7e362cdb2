import { z } from "zod";
import { Prisma, RlhfStatus } from "../../db/generated/prisma/client.js";
import { fromRecordRow } from "../../db/rlhf-rows.js";
import { isJsonObject } from "../../engine/json.js";
import { refuse } from "../../engine/refusal.js";
import {
  hasRole,
  mayRead,
  type Member,
  type ProgramRole,
  type RecordView,
  viewRecord,
} from "../../rlhf/access.js";
import { agreementShape, preferenceShape, secondAnnotatorShape } from "../../rlhf/document.js";
import type { RlhfRecord } from "../../rlhf/record.js";
import { EXPLANATION } from "../../rlhf/submission.js";
import { type Context, currentTime, type SignedInContext } from "../context.js";
import { json, reference } from "../inputs.js";
import { present } from "../loaders.js";
import { pageInput, pageOfViews } from "../pages.js";
import { useCase } from "../use-case.js";
import { enter, memberOf, requireRole } from "./members.js";

/** A record that the caller can read, or that `alsoFound` lets through, in a program where they have one of the roles. */
export async function findRecord(
  { load, caller }: SignedInContext,
  id: string,
  roles: ProgramRole[],
  alsoFound?: (record: RlhfRecord) => boolean,
) {
  const record = await load.rlhfRecord(id);
  const member = memberOf(caller, record?.programId ?? "");
  if (record && member.roles.length > 0) requireRole(member, roles);
  if (!record || !(mayRead(record, member) || (hasRole(member, ...roles) && alsoFound?.(record)))) {
    refuse("NOT_FOUND", "There is no such record.", "/recordId");
  }
  return { record, member, program: await present(load.rlhfProgram(record.programId)) };
}

export async function showRecord(
  { load, caller }: Context,
  id: string,
): Promise<RecordView | null> {
  const record = await load.rlhfRecord(id);
  if (!record) return null;
  const member = memberOf(caller, record.programId);
  return mayRead(record, member) ? viewRecord(record, member) : null;
}

export const getRlhfRecord = useCase("read", z.object({ id: reference }), (context, { id }) =>
  showRecord(context, id),
);

const score = z.int().min(1).max(5).nullish();

const recordFilter = z.object({
  program: reference,
  status: z.enum(RlhfStatus).nullish(),
  labels: json(16).refine(isJsonObject, "give an object of labels and their values").nullish(),
  author: reference.nullish(),
  sourceTicketId: reference.nullish(),
  minScorePreferred: score,
  maxScoreRejected: score,
  preference: preferenceShape.nullish(),
  agreement: agreementShape.nullish(),
  secondAnnotator: secondAnnotatorShape.nullish(),
  createdSince: z.date().nullish(),
  createdBefore: z.date().nullish(),
  deliveredSince: z.date().nullish(),
  deliveredBefore: z.date().nullish(),
  stalled: z.boolean().nullish(),
  overdue: z.boolean().nullish(),
});

type Filter = z.output<typeof recordFilter>;
type Where = Prisma.RlhfRecordWhereInput;

/** With no deadline it is false, where `lt` alone would be unknown, and so would its negation. */
const passed = (now: Date) => ({ not: null, lt: now });

export const overdueDeliveries = (now: Date): Where => ({
  status: { in: ["in_review", "rejected"] },
  firstDeliveredAt: null,
  deliveryDueAt: passed(now),
});
export const overdueReworks = (now: Date): Where => ({
  status: "rejected",
  reworkDueAt: passed(now),
});

function overdueCondition({ overdue }: Filter, now: Date): Where {
  if (overdue == null) return {};
  const either = { OR: [overdueDeliveries(now), overdueReworks(now)] };
  return overdue ? either : { NOT: either };
}

/** `mayRead`, as a condition. */
function readableBy(member: Member): Where {
  if (hasRole(member, "manager")) return {};
  const own = hasRole(member, "author") ? [{ authorId: member.id }] : [];
  return { OR: hasRole(member, "reader") ? [...own, { status: "accepted" }] : own };
}

/** A label matches its value, or a list that holds it. */
const labelConditions = ({ labels }: Filter): Where[] =>
  Object.entries(labels ?? {}).map(([key, value]) => ({
    OR: [
      { labels: { path: [key], equals: value ?? Prisma.JsonNull } },
      { labels: { path: [key], array_contains: [value].flat() } },
    ],
  }));

/** The filters on what an annotator is not shown. They match no record that the caller could review. */
async function blindedConditions(
  { store, tokenKey }: Context,
  programId: string,
  member: Member,
  filter: Filter,
): Promise<Where[]> {
  const { author, sourceTicketId, minScorePreferred, maxScoreRejected, preference, labels } =
    filter;
  const conditions: Where[] = [];
  if (author != null)
    conditions.push({
      authorId: (await store.prisma.user.findUnique({ where: { handle: author } }))?.id ?? author,
    });
  if (minScorePreferred != null) conditions.push({ scorePreferred: { gte: minScorePreferred } });
  if (maxScoreRejected != null) conditions.push({ scoreRejected: { lte: maxScoreRejected } });
  if (preference != null) conditions.push({ preference });
  if (filter.secondAnnotator != null) conditions.push({ secondAnnotator: filter.secondAnnotator });
  if (labels && Object.hasOwn(labels, EXPLANATION)) conditions.push({});
  if (sourceTicketId != null) {
    // Only staff search by the helpdesk's id: a reader could use it to test guesses.
    const own = {
      ticketToken: tokenKey.token("ticket", programId, sourceTicketId),
      authorId: hasRole(member, "manager") ? undefined : member.id,
    };
    conditions.push({ OR: [{ ticketToken: sourceTicketId }, own] });
  }
  if (conditions.length === 0 || !hasRole(member, "annotator")) return conditions;
  return [
    ...conditions,
    { OR: [{ status: { not: "in_review" } }, { barredUserIds: { has: member.id } }] },
  ];
}

export const listRlhfRecords = useCase(
  "read",
  recordFilter.extend(pageInput.shape),
  async (context, input) => {
    const { program, member } = await enter(context, input.program, [
      "author",
      "reader",
      "manager",
    ]);
    const now = currentTime(context);
    const where: Where = {
      programId: program.id,
      status: input.status ?? undefined,
      agreement: input.agreement ?? undefined,
      stalled: input.stalled ?? undefined,
      createdAt: { gte: input.createdSince ?? undefined, lt: input.createdBefore ?? undefined },
      deliveredAt: {
        gte: input.deliveredSince ?? undefined,
        lt: input.deliveredBefore ?? undefined,
      },
      AND: [
        readableBy(member),
        overdueCondition(input, now),
        ...labelConditions(input),
        ...(await blindedConditions(context, program.id, member, input)),
      ],
    };
    const { rlhfRecord, rlhfTotal } = context.store.prisma;
    const page = await pageOfViews(
      input,
      where,
      (slice) => rlhfRecord.findMany(slice),
      async (row) => viewRecord(fromRecordRow(row), member),
    );

    async function count(): Promise<number> {
      const { program: _program, first: _first, after: _after, status, ...filters } = input;
      const seesAll =
        hasRole(member, "manager") || (hasRole(member, "reader") && status === "accepted");
      if (!seesAll || Object.values(filters).some((value) => value != null))
        return rlhfRecord.count({ where });
      const key = { in: status ? [status] : Object.values(RlhfStatus) };
      const totals = await rlhfTotal.findMany({ where: { programId: program.id, key } });
      return totals.reduce((sum, total) => sum + total.count, 0);
    }
    return { ...page, count };
  },
);
