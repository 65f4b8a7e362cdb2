import { AssignmentPayload } from "../schema/assignments.js";
import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/seats.js";
import * as seats from "../services/seats.js";
import {
  followExpiries,
  followSeats,
  type HoldExpiredNotice,
  type SeatNotice,
} from "../services/subscriptions.js";
import { mutation, required } from "./fields.js";

builder.queryField("openSeats", (t) =>
  t.field({
    type: types.SeatConnection,
    description: "Nodes on which the caller can claim now: earliest `dueAt` first, then priority.",
    args: { campaign: t.arg.string(), problem: t.arg.string(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => seats.listOpenSeats(context, args),
  }),
);

mutation(
  "claimSeat",
  {
    description:
      "Takes a timed hold. Claiming again returns the live claim, and does not extend it.",
    type: AssignmentPayload,
    args: builder.args((arg) => ({ processId: arg.id(required), nodeId: arg.string(required) })),
  },
  seats.claimSeat,
);

mutation(
  "claimNextSeat",
  {
    description:
      "Claims the most urgent seat that the caller can get. Callers who race get different seats.",
    type: AssignmentPayload,
    args: builder.args((arg) => ({
      campaign: arg.string(),
      problem: arg.string(),
      idempotencyKey: arg.string(),
    })),
  },
  seats.claimNextSeat,
);

builder.subscriptionFields((t) => ({
  seatEvents: t.field({
    type: types.SeatEvent,
    description: "Changes to the seats that the caller may claim.",
    args: { campaign: t.arg.string(), after: t.arg.string() },
    subscribe: (_, args, context) => followSeats(context, args),
    resolve: (notice: SeatNotice) => notice,
  }),
  holdExpired: t.field({
    type: types.HoldExpiredEvent,
    description: "The caller's holds as they lapse; for an operator, everyone's.",
    args: { after: t.arg.string() },
    subscribe: (_, args, context) => followExpiries(context, args),
    resolve: (notice: HoldExpiredNotice) => notice,
  }),
}));
