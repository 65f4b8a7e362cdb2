import { optional } from "../services/loaders.js";
import type { NoSeats, SeatView } from "../services/seats.js";
import type { HoldExpiredNotice, SeatNotice } from "../services/subscriptions.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf } from "./common.js";

// One resolved seat event goes to a whole pool, so no field here may depend on who is asking.
const SeatType = builder.objectRef<SeatView>("Seat").implement({
  description: "The seats of one review node of one process.",
  fields: (t) => ({
    id: t.exposeID("id"),
    processId: t.exposeID("processId"),
    nodeId: t.exposeString("nodeId"),
    openCount: t.exposeInt("openCount"),
    holdMinutes: t.int({ resolve: (seat) => Math.floor(seat.holdMinutes) }),
    deadline: t.expose("deadline", { type: "DateTime" }),
    dueAt: t.expose("dueAt", {
      type: "DateTime",
      description: "When the work is wanted. It is never after the deadline.",
    }),
    priority: t.exposeInt("priority"),
    protocolTitle: t.exposeString("protocolTitle"),
    subjectTitle: t.exposeString("subjectTitle"),
    campaign: t.string({
      nullable: true,
      description: "Its slug.",
      resolve: async (seat, _, { load }) => (await optional(seat.campaignId, load.campaign))?.slug,
    }),
    problem: t.string({
      nullable: true,
      description: "Its slug.",
      resolve: async (seat, _, { load }) => (await optional(seat.problemId, load.problem))?.slug,
    }),
    rubricSummary: t.exposeString("rubricSummary", {
      description: "The opening sentences of the instructions.",
    }),
    requiredFields: t.exposeStringList("requiredFields", {
      description: "What `response` must carry.",
    }),
    assistancePolicy: t.expose("assistance", {
      type: "JSON",
      nullable: true,
      description: "The node's `{required, allowed}`.",
    }),
  }),
});

const NoSeatsReason = enumOf("NoSeatsReason", {
  held_by_others: "There are seats that the caller may take, but other reviewers hold them all.",
  none: "There are no seats that the caller may take.",
});

export const SeatConnection = connectionOf<typeof SeatType, { emptyReason: NoSeats | null }>(
  "Seat",
  SeatType,
);
builder.objectField(SeatConnection, "emptyReason", (t) =>
  t.expose("emptyReason", {
    type: NoSeatsReason,
    nullable: true,
    description: "Null unless the list is empty.",
  }),
);

const SeatEventKind = enumOf("SeatEventKind", {
  opened: "The node started.",
  reopened: "A claim was declined or released, or it lapsed.",
  taken: "A seat was claimed.",
  closed: "The node failed or was cancelled.",
  resync: "The caller's eligibility changed, so read `openSeats` again.",
});

export const SeatEvent = builder.objectRef<SeatNotice>("SeatEvent").implement({
  description: "Applying an event twice is harmless.",
  fields: (t) => ({
    cursor: t.exposeString("cursor"),
    kind: t.expose("kind", { type: SeatEventKind }),
    seat: t.expose("seat", {
      type: SeatType,
      nullable: true,
      description: "As it stood at the event. Null on RESYNC.",
    }),
    claimable: t.exposeBoolean("claimable", {
      description: "Whether the seat belongs in the caller's `openSeats` after this event.",
    }),
  }),
});

export const HoldExpiredEvent = builder.objectRef<HoldExpiredNotice>("HoldExpiredEvent").implement({
  fields: (t) => ({
    cursor: t.exposeString("cursor"),
    assignmentId: t.exposeID("assignmentId"),
    processId: t.exposeID("processId"),
    nodeId: t.exposeString("nodeId"),
    expiredAt: t.expose("expiredAt", { type: "DateTime" }),
  }),
});
