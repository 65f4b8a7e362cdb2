import { Refusal } from "../engine/refusal.js";
import { builder } from "../schema/builder.js";
import { attempt, pageArgs, type Payload } from "../schema/common.js";
import { DraftInput, DraftPreview, RedactionType, toDraft } from "../schema/rlhf-drafts.js";
import * as types from "../schema/rlhf-records.js";
import { followRecords, listRlhfChanges, type RecordNotice } from "../services/rlhf/changes.js";
import { rejectRlhfRecord, restartRlhfReview } from "../services/rlhf/decisions.js";
import { previewRedaction, previewRlhfDraft } from "../services/rlhf/drafts.js";
import * as intake from "../services/rlhf/intake.js";
import { getRlhfRecord, listRlhfRecords } from "../services/rlhf/records.js";
import { withdrawConsent } from "../services/rlhf/withdrawal.js";
import { mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  previewRedaction: t.field({
    type: RedactionType,
    description: "Stores nothing. With `program`, that program's terms apply.",
    args: {
      text: t.arg.string(required),
      program: t.arg.string(),
      knownIdentifiers: t.arg.stringList(),
    },
    resolve: (_, args, context) => previewRedaction(context, args),
  }),
  previewRlhfDraft: t.field({
    type: DraftPreview,
    description:
      "For authors and managers: the whole draft redacted, with the pair check. Stores nothing.",
    args: { program: t.arg.string(required), draft: t.arg({ type: "JSON", ...required }) },
    resolve: (_, args, context) => attempt(previewRlhfDraft(context, args)),
  }),
  rlhfRecord: t.field({
    type: types.RecordType,
    nullable: true,
    description: "Null if the caller may not read it.",
    args: { id: t.arg.id(required) },
    resolve: (_, args, context) => getRlhfRecord(context, args),
  }),
  rlhfRecords: t.field({
    type: types.RecordConnection,
    description: "Those that the caller may read.",
    args: {
      program: t.arg.string(required),
      status: t.arg({
        type: types.RlhfStatus,
        defaultValue: "accepted",
        description: "Null lists every status.",
      }),
      labels: t.arg({
        type: "JSON",
        description: "Each label must have this value, or be a list that holds it.",
      }),
      author: t.arg.string({ description: "A handle or an id." }),
      sourceTicketId: t.arg.string({ description: "The token or, for staff, the helpdesk's id." }),
      minScorePreferred: t.arg.int(),
      maxScoreRejected: t.arg.int(),
      preference: t.arg({ type: types.Preference }),
      agreement: t.arg({ type: types.RecordAgreement }),
      secondAnnotator: t.arg({ type: types.SecondAnnotator }),
      createdSince: t.arg({ type: "DateTime" }),
      createdBefore: t.arg({ type: "DateTime" }),
      deliveredSince: t.arg({ type: "DateTime" }),
      deliveredBefore: t.arg({ type: "DateTime" }),
      stalled: t.arg.boolean(),
      overdue: t.arg.boolean({
        description:
          "True keeps those whose delivery or rework is past its time, and false the others.",
      }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => listRlhfRecords(context, args),
  }),
  rlhfChanges: t.field({
    type: types.ChangeConnection,
    description:
      "For readers and managers: every entry to and exit from the accepted set, oldest first. Its cursors never expire.",
    args: { program: t.arg.string(required), ...pageArgs(t.arg) },
    resolve: (_, args, context) => listRlhfChanges(context, args),
  }),
}));

function toPayload(result: intake.Received | Refusal): Payload<intake.Received> {
  if (!(result instanceof Refusal)) return { result, userErrors: [] };
  const isWithdrawal = result instanceof intake.ConsentTakenBack;
  return { result: isWithdrawal ? { effect: "withdrawn" } : null, userErrors: result.errors };
}

builder.mutationField("importRlhfRecords", (t) =>
  t.field({
    type: [types.RecordPayload],
    description: `For authors and managers. Up to ${intake.MAX_DRAFTS} drafts, one result each, in order. A bad draft does not stop the others. One that takes consent back withdraws its record.`,
    args: {
      program: t.arg.string(required),
      drafts: t.arg({ type: ["JSON"], ...required }),
      dryRun: t.arg.boolean({ defaultValue: false }),
    },
    resolve: async (_, args, context) =>
      (await intake.importRlhfRecords(context, args)).map(toPayload),
  }),
);

mutation(
  "submitRlhfRecord",
  {
    description:
      "For authors and managers: one draft, typed. For a rejected record's ticket, it is the rework.",
    type: types.RecordPayload,
    args: builder.args((arg) => ({
      program: arg.string(required),
      draft: arg.field({ type: DraftInput, ...required }),
    })),
  },
  (context, { program, draft }) =>
    intake.submitRlhfRecord(context, { program, draft: toDraft(draft) }),
);

mutation(
  "reviseRlhfRecord",
  {
    description:
      "For its author and managers. It replaces a record's text, and sends it to a second annotator.",
    type: types.RecordPayload,
    args: builder.args((arg) => ({
      recordId: arg.id(required),
      draft: arg.field({ type: "JSON", ...required }),
    })),
  },
  intake.reviseRlhfRecord,
);

mutation(
  "rejectRlhfRecord",
  {
    description:
      "For readers and managers. An accepted record leaves the set, and its rework clock starts.",
    type: types.RecordPayload,
    args: builder.args((arg) => ({ recordId: arg.id(required), reason: arg.string(required) })),
  },
  rejectRlhfRecord,
);

mutation(
  "restartRlhfReview",
  {
    description: "For managers: opens a new review of a stalled record.",
    type: types.RecordPayload,
    args: builder.args((arg) => ({ recordId: arg.id(required) })),
  },
  restartRlhfReview,
);

mutation(
  "withdrawConsent",
  {
    description:
      "For managers. It erases the text of a ticket's or a customer's records, and bars them for good.",
    type: types.WithdrawConsentPayload,
    args: builder.args((arg) => ({
      program: arg.string(required),
      sourceTicketId: arg.string({ description: "The helpdesk's id, or its token." }),
      customerRef: arg.string(),
      dryRun: arg.boolean({ defaultValue: false }),
    })),
  },
  withdrawConsent,
);

builder.subscriptionField("rlhfRecordEvents", (t) =>
  t.field({
    type: types.RecordEvent,
    description: "Changes to the records that the caller may read, or could until this change.",
    args: { program: t.arg.string(required), after: t.arg.string() },
    subscribe: (_, args, context) => followRecords(context, args),
    resolve: (notice: RecordNotice) => notice,
  }),
);
