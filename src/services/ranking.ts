/** Orders subjects by the value of one `threshold` node. */
import { z } from "zod";
import { type Contest, findScores, type Score } from "../db/ranking.js";
import type { ProtocolDocument } from "../engine/language/document.js";
import { either } from "../engine/language/wording.js";
import { refuse } from "../engine/refusal.js";
import type { ProcessView } from "../engine/visibility.js";
import type { Context } from "./context.js";
import { findScope } from "./find.js";
import { reference } from "./inputs.js";
import { fromCursor, MAX_PAGE_SIZE, type Page, pageInput, toCursor, toPage } from "./pages.js";
import { findProtocol, protocolById } from "./protocols.js";
import { useCase } from "./use-case.js";
import { showProcess } from "./views.js";

export interface Ranked {
  rank: number;
  value: number;
  process: ProcessView;
}

/** A cursor carries the count so far, so that ranks go on across pages and through a tie. */
const placeShape = z.object({
  processId: z.string(),
  value: z.number(),
  rank: z.int32().min(1),
  position: z.int().min(1).max(1e9),
});

export const rankSubjects = useCase(
  "read",
  pageInput.extend({
    protocol: reference,
    nodeId: reference.nullish(),
    campaign: reference.nullish(),
    problem: reference.nullish(),
  }),
  async (context, input): Promise<Page<Ranked>> => {
    const { id: protocolId } = await findProtocol(context, input.protocol);
    const { document } = await protocolById(context, protocolId);
    const contest = {
      protocolId,
      nodeIndex: thresholdIndex(document, input.nodeId),
      ...(await findScope(context, input)),
      listedFor: context.caller.operator ? undefined : context.caller.id,
    };

    let place = input.after == null ? undefined : fromCursor(input.after, placeShape);
    const edges: Page<Ranked>["edges"] = [];
    for await (const { process, value } of shownScores(context, contest, place, input.first + 1)) {
      const position = (place?.position ?? 0) + 1;
      const rank = value === place?.value ? place.rank : position;
      place = { processId: process.id, value, rank, position };
      edges.push({ cursor: toCursor(place), node: { rank, value, process } });
      if (edges.length > input.first) break;
    }
    return toPage(edges, input);
  },
);

function thresholdIndex({ nodes, output }: ProtocolDocument, nodeId?: string | null): number {
  const ids = nodes.flatMap((node) =>
    node.type === "reduce" && node.op === "threshold" ? node.id : [],
  );
  if (ids.length === 0) {
    refuse("INVALID_INPUT", "The protocol has no threshold node to rank by.", "/protocol");
  }
  const chosen = nodeId ?? (ids.length === 1 ? ids[0] : output);
  if (!ids.some((id) => id === chosen)) {
    refuse("INVALID_INPUT", `Set nodeId to a threshold node: ${either(ids)}.`, "/nodeId");
  }
  return nodes.findIndex(({ id }) => id === chosen);
}

/** A score that is withheld takes no rank, or the gap would tell where it stands. */
async function* shownScores(
  context: Context,
  contest: Contest,
  start: Score | undefined,
  wanted: number,
) {
  for (let after = start, limit = wanted; ; limit = MAX_PAGE_SIZE) {
    const scores = await findScores(context.store.query, contest, after, limit);
    const shown = scores.map(async ({ processId, value }) => {
      const process = await showProcess(context, await context.load.process(processId));
      return process?.nodes[contest.nodeIndex]?.reduction ? { process, value } : [];
    });
    yield* (await Promise.all(shown)).flat();
    if (scores.length < limit) return;
    after = scores.at(-1);
  }
}
