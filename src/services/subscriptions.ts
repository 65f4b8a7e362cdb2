/** Which events each caller is sent. */
import { z } from "zod";
import { admits, inAny } from "../engine/eligibility.js";
import type { ProcessChange, SeatChange, SeatEvent } from "../engine/events.js";
import type { ProcessView } from "../engine/visibility.js";
import type { App } from "./context.js";
import { findScope } from "./find.js";
import { cursorAt, follow } from "./follow.js";
import { reference } from "./inputs.js";
import { getProcess, noSuchProcess } from "./processes.js";
import { type SeatView, showSeat, viewSeat } from "./seats.js";
import { requireScope, useCase } from "./use-case.js";
import { showProcess } from "./views.js";

export interface SeatNotice {
  cursor: string;
  kind: SeatChange | "resync";
  seat: SeatView | null;
  claimable: boolean;
}

export interface HoldExpiredNotice {
  cursor: string;
  assignmentId: string;
  processId: string;
  nodeId: string;
  expiredAt: number;
}

export interface ProcessNotice {
  cursor: string;
  kind: ProcessChange;
  process: ProcessView;
}

const resumable = z.object({ after: reference.nullish() });

function noticeOf(
  app: App,
  position: number,
  event: SeatEvent,
  admitted: boolean,
): SeatNotice | Promise<SeatNotice> {
  const claimable = admitted && event.seat.openCount > 0;
  const about = (seat: SeatView) => ({
    cursor: cursorAt(position),
    kind: event.change,
    seat,
    claimable,
  });
  const protocol = app.store.protocols.peek(event.seat.protocolId);
  return protocol ? about(viewSeat(event.seat, protocol)) : showSeat(app, event.seat).then(about);
}

/** The whole pool gets the same object, so that it is resolved once for all of them. */
const poolNotices = new WeakMap<SeatEvent, SeatNotice>();

export const followSeats = useCase(
  "read",
  resumable.extend({ campaign: reference.nullish() }),
  async (context, input) => {
    const { campaignId } = await findScope(context, input);
    return follow<SeatNotice>(context, input.after, ({ position, event }) => {
      const { caller } = context;
      if (event.type === "eligibility" && event.userId === caller.id) {
        return { cursor: cursorAt(position), kind: "resync", seat: null, claimable: false };
      }
      if (event.type !== "seat" || (campaignId && event.seat.campaignId !== campaignId))
        return undefined;
      if (event.claimantId === caller.id && inAny(caller, event.admission.pools)) {
        return noticeOf(context, position, event, false);
      }
      if (!admits(event.admission, caller)) return undefined;
      const notice = poolNotices.get(event) ?? noticeOf(context, position, event, true);
      // A promise may fail, and must not then be what every later subscriber gets.
      if (!(notice instanceof Promise)) poolNotices.set(event, notice);
      return notice;
    });
  },
);

export const followExpiries = useCase("read", resumable, (context, { after }) =>
  follow<HoldExpiredNotice>(context, after, ({ position, event }) => {
    if (event.type !== "hold_expired") return undefined;
    const { caller } = context;
    return caller.operator || event.reviewerId === caller.id
      ? { ...event, cursor: cursorAt(position) }
      : undefined;
  }),
);

export const followProcesses = useCase(
  "anyone",
  resumable.extend({ processId: reference.nullish(), campaign: reference.nullish() }),
  async (context, { processId, campaign, after }) => {
    if (context.caller.id === null) {
      const isPublic = campaign != null && (await context.load.campaignBySlug(campaign))?.public;
      if (!isPublic && processId == null) requireScope(context, "read");
    }
    if (processId != null && !(await getProcess(context, { id: processId }))) noSuchProcess();
    const { campaignId } = await findScope(context, { campaign });

    return follow<ProcessNotice>(context, after, async ({ position, event }) => {
      if (event.type !== "process") return undefined;
      if (
        (processId && event.processId !== processId) ||
        (campaignId && event.campaignId !== campaignId)
      )
        return undefined;
      const process = await showProcess(context, await context.load.process(event.processId));
      return process ? { cursor: cursorAt(position), kind: event.change, process } : undefined;
    });
  },
);
