import { z } from "zod";
import { UnconfirmedSignIn } from "../db/jobs.js";
import { findSeats, type FoundSeat, type SeatSearch } from "../db/seats.js";
import type { Workspace } from "../db/workspace.js";
import { checkClaimLimit, type Claimant } from "../engine/claims.js";
import { isJsonObject } from "../engine/json.js";
import type { AssistancePolicy, Rubric } from "../engine/language/document.js";
import type { Assignment, Protocol } from "../engine/process.js";
import { refuse } from "../engine/refusal.js";
import { holdMinutesOf, humanNode, openCountOf, type Seat } from "../engine/seats.js";
import { canSee, viewOwn } from "../engine/visibility.js";
import type { App, SignedInContext } from "./context.js";
import { findScope } from "./find.js";
import { idempotencyKey, priority, reference } from "./inputs.js";
import { present } from "./loaders.js";
import { fromCursor, pageInput, toCursor, toPage } from "./pages.js";
import { noSuchProcess, stepOrRefuse } from "./processes.js";
import { protocolById } from "./protocols.js";
import { idempotently } from "./repeats.js";
import { stepDueProcesses } from "./timers.js";
import { useCase } from "./use-case.js";
import { showAssignment } from "./views.js";

/** A seat with what its protocol says of it. It is the same for everyone who may claim it. */
export interface SeatView extends Seat {
  protocolTitle: string;
  holdMinutes: number;
  rubricSummary: string;
  requiredFields: string[];
  assistance: AssistancePolicy | null;
}

export type NoSeats = "held_by_others" | "none";

export const showSeat = async (app: App, seat: Seat): Promise<SeatView> =>
  viewSeat(seat, await protocolById(app, seat.protocolId));

export function viewSeat(seat: Seat, protocol: Protocol): SeatView {
  const { rubric, reviewers } = humanNode(protocol, seat.nodeId);
  return {
    ...seat,
    protocolTitle: protocol.title,
    holdMinutes: holdMinutesOf(protocol),
    rubricSummary: summaryOf(rubric),
    requiredFields: requiredFieldsOf(rubric),
    assistance: reviewers.assistance ?? null,
  };
}

/** The opening sentences: as many as fit in 280 characters. */
function summaryOf({ instructions_md: instructions }: Rubric): string {
  const opening = instructions.slice(0, 2000).replaceAll(/\s+/g, " ").trim();
  if (opening.length <= 280) return opening;
  const cut = opening.slice(0, 280).toWellFormed();
  return /^.*[.!?](?= )|^.*[。！？]/.exec(cut)?.[0] ?? `${cut.slice(0, -1).toWellFormed()}…`;
}

function requiredFieldsOf({ response_schema: schema }: Rubric): string[] {
  const required = isJsonObject(schema) && Array.isArray(schema.required) ? schema.required : [];
  return required.filter((field) => typeof field === "string");
}

const seatFilter = z.object({ campaign: reference.nullish(), problem: reference.nullish() });

const LAST_INSTANT = Date.parse("9999-12-31T23:59:59Z");

const seatKey = z.object({ dueAt: z.int().min(0).max(LAST_INSTANT), priority, id: z.string() });

async function searchOf(
  context: SignedInContext,
  filter: z.output<typeof seatFilter>,
): Promise<SeatSearch> {
  const { pools, position } = context.caller;
  // A bookmark is only as good as the events that have been read.
  await context.feed.reach(position);
  return { pools, open: true, most: 1, ...(await findScope(context, filter)) };
}

async function whyNoSeats({ store }: App, search: SeatSearch): Promise<NoSeats> {
  const [held] = await findSeats(store.query, [
    { ...search, open: false, after: undefined, most: 1 },
  ]);
  return held?.length ? "held_by_others" : "none";
}

export const listOpenSeats = useCase(
  "read",
  seatFilter.extend(pageInput.shape),
  async (context, input) => {
    const after = input.after == null ? undefined : fromCursor(input.after, seatKey);
    const search = { ...(await searchOf(context, input)), after, most: input.first + 1 };
    await stepDueProcesses(context);
    const { bookmarks, query } = context.store;
    const [seats = []] = await bookmarks.find([search], (marked) => findSeats(query, marked));
    const edges = seats.map(async (seat) => ({
      cursor: toCursor({ dueAt: seat.dueAt, priority: seat.priority, id: seat.id }),
      node: await showSeat(context, seat),
    }));
    return {
      ...toPage(await Promise.all(edges), input),
      emptyReason: seats.length > 0 || after ? null : await whyNoSeats(context, search),
    };
  },
);

function claimantOf({ caller, settings }: SignedInContext, workspace: Workspace): Claimant {
  const { id, pools, liveClaimIds } = workspace.reviewer(caller.id);
  return { id, pools, liveClaims: liveClaimIds.size, maxLiveClaims: settings.maxLiveClaims };
}

export const claimSeat = useCase(
  "contribute",
  z.object({ processId: reference, nodeId: reference }),
  async (context, { processId, nodeId }) => {
    const { assignment } = await context.store.submit({
      reviewerIds: [context.caller.id],
      processIds: [processId],
      recalled: context.caller.recalled,
      run(workspace) {
        const claimant = claimantOf(context, workspace);
        const process = workspace.process(processId);
        if (!process || !canSee(process, { ...context.caller, pools: claimant.pools }))
          noSuchProcess();
        return stepOrRefuse(workspace, processId, { type: "claim", nodeId, claimant });
      },
    });
    return assignment && viewOwn(assignment);
  },
  { confirmedByCommit: true },
);

const NO_SEAT: Record<NoSeats, string> = {
  held_by_others:
    "Every seat that you may take is held by another reviewer. One reopens if a hold ends.",
  none: "There are no seats for you to take.",
};

export const claimNextSeat = useCase(
  "contribute",
  seatFilter.extend({ idempotencyKey }),
  (context, input) =>
    idempotently(context, "claimNextSeat", input, {
      find(id) {
        // A repeat commits nothing, so nothing would confirm the caller.
        if (context.caller.recalled !== undefined) throw new UnconfirmedSignIn();
        return present(showAssignment(context, id));
      },
      async create(keyFor) {
        const search = await searchOf(context, input);
        // Seats are found before they are locked, so another instance may take them all first.
        // That is never a reason to say "no seat": look again, further, and in the table itself.
        for (; ; search.most = Math.min(8 * search.most, 256)) {
          const { taken, tried } = await context.store.submit({
            reviewerIds: [context.caller.id],
            recalled: context.caller.recalled,
            needsLocks: search.most > 1,
            search,
            run(workspace, seats) {
              const taken = claimFirst(context, workspace, seats);
              if (taken) workspace.idempotencyKeys.push(...keyFor(taken.id));
              search.pools = workspace.reviewer(context.caller.id).pools;
              return { taken, tried: seats.length };
            },
          });
          if (taken) return viewOwn(taken);
          if (tried === 0 && (await stepDueProcesses(context)).stepped === 0) {
            refuse("NO_SEAT_OPEN", NO_SEAT[await whyNoSeats(context, search)]);
          }
        }
      },
    }),
  { confirmedByCommit: true },
);

function claimFirst(
  context: SignedInContext,
  workspace: Workspace,
  seats: FoundSeat[],
): Assignment | undefined {
  const claimant = claimantOf(context, workspace);
  checkClaimLimit(claimant);
  const held = new Set(workspace.reviewer(claimant.id).liveClaimIds);
  for (const { processId, nodeId } of seats) {
    const process = workspace.process(processId);
    if (!process || openCountOf(process, humanNode(process.protocol, nodeId)) === 0) continue;
    const { assignment } = workspace.step(processId, { type: "claim", nodeId, claimant });
    // A claim that they held already was made by a request of theirs that raced this one.
    if (assignment && !held.has(assignment.id)) return assignment;
  }
  return undefined;
}
