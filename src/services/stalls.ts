/** Running nodes that will not finish, or not in time, unless an operator acts. */
import { z } from "zod";
import { heldUpAssignments, type StaffedSeat, staffedSeats } from "../db/stalls.js";
import { HOUR } from "../engine/durations.js";
import { counted } from "../engine/language/wording.js";
import { deadlineOf, type Seat, seatId } from "../engine/seats.js";
import type { Context } from "./context.js";
import { findScope } from "./find.js";
import { showWait } from "./hosted/status.js";
import { reference } from "./inputs.js";
import { present } from "./loaders.js";
import { fromCursor, pageInput, toCursor, toPage } from "./pages.js";
import { stepDueProcesses } from "./timers.js";
import { useCase } from "./use-case.js";

/** How far into each pool's seats, and into the hosted assignments, it looks. */
export const STALL_DEPTH = 100;

/** Gravest first. */
const REASONS = ["too_few_reviewers", "hosted_waiting", "due_soon"] as const;

export interface Stall extends Pick<Seat, "id" | "processId" | "nodeId" | "campaignId" | "dueAt"> {
  reason: (typeof REASONS)[number];
  detail: string;
}

function stallOfSeat(seat: StaffedSeat, soon: number): Stall[] {
  const { openCount, eligibleCount } = seat;
  const seats = counted(openCount, "open seat");
  if (eligibleCount < openCount) {
    const who = eligibleCount === 0 ? "nobody" : `only ${counted(eligibleCount, "user")}`;
    const detail = `It has ${seats}, and ${who} may take one.`;
    return [{ ...seat, reason: "too_few_reviewers", detail }];
  }
  const detail = `It has ${seats}, which eligible reviewers have not claimed.`;
  return seat.dueAt <= soon ? [{ ...seat, reason: "due_soon", detail }] : [];
}

async function stallOfAssignment(context: Context, id: string): Promise<Stall[]> {
  const process = await present(context.load.processOfAssignment(id));
  const assignment = process.assignments.find((issued) => issued.id === id);
  const wait = assignment && (await showWait(context, assignment));
  if (!wait) return [];
  const { nodeId } = assignment;
  return [
    {
      id: seatId(process.id, nodeId),
      processId: process.id,
      nodeId,
      campaignId: process.subject.campaignId,
      dueAt: Math.min(deadlineOf(process, nodeId), process.dueAt ?? Infinity),
      reason: "hosted_waiting",
      detail: wait.reason,
    },
  ];
}

const stallKey = z.object({ reason: z.enum(REASONS), dueAt: z.number(), id: z.string() });
type StallKey = z.output<typeof stallKey>;

const compare = (a: StallKey, b: StallKey): number =>
  REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason) ||
  a.dueAt - b.dueAt ||
  Number(a.id > b.id) - Number(a.id < b.id);

export const listStalls = useCase(
  "operate",
  pageInput.extend({
    campaign: reference.nullish(),
    dueWithinHours: z.number().min(0).max(8760).nullish(),
  }),
  async (context, input) => {
    const { store, clock, provider } = context;
    const after = input.after == null ? undefined : fromCursor(input.after, stallKey);
    const { campaignId } = await findScope(context, input);
    await stepDueProcesses(context);
    const now = clock.now();
    const [seats, hosted] = await Promise.all([
      staffedSeats(store.query, STALL_DEPTH),
      heldUpAssignments(store.query, { now, canInvoke: provider.canInvoke() }, STALL_DEPTH),
    ]);
    const soon = now + (input.dueWithinHours ?? 24) * HOUR;
    const found = [
      ...seats.items.map((seat) => stallOfSeat(seat, soon)),
      ...(await Promise.all(hosted.items.map((id) => stallOfAssignment(context, id)))),
    ].flat();
    // A hosted node has an assignment for each seat, and is listed once.
    const edges = [...new Map(found.map((stall) => [stall.id, stall])).values()]
      .filter((stall) => !campaignId || stall.campaignId === campaignId)
      .filter((stall) => !after || compare(stall, after) > 0)
      .toSorted(compare)
      .slice(0, input.first + 1)
      .map((node) => ({ cursor: toCursor(stallKey.parse(node)), node }));
    return { ...toPage(edges, input), partial: seats.partial || hosted.partial };
  },
);
