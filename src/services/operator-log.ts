/** Reads what `action` records. */
import type { ActionResult, OperatorAction } from "../db/generated/prisma/client.js";
import { reference } from "./inputs.js";
import { pageInput, pageOfViews } from "./pages.js";
import { useCase } from "./use-case.js";

export interface ActionView extends Omit<OperatorAction, "ids"> {
  ids: string[] | null;
  result: ActionResult | null;
}

/** Their ids tell who wrote a subject or a record, which blinding can hide from a reviewer. */
const AUTHORING = [
  "createSubject",
  "updateSubject",
  "importRlhfRecords",
  "submitRlhfRecord",
  "reviseRlhfRecord",
];

export const listOperatorActions = useCase(
  "operate",
  pageInput.extend({
    userId: reference.nullish(),
    tokenId: reference.nullish(),
    action: reference.nullish(),
  }),
  ({ store, caller }, input) => {
    const filter = {
      userId: input.userId ?? undefined,
      tokenId: input.tokenId ?? undefined,
      action: input.action ?? undefined,
    };
    const couldReview = caller.pools.length > 0;
    return pageOfViews(
      input,
      filter,
      (slice) => store.prisma.operatorAction.findMany({ ...slice, include: { ending: true } }),
      async ({ ending, ids, ...entry }): Promise<ActionView> => {
        const withheld =
          couldReview && entry.userId !== caller.id && AUTHORING.includes(entry.action);
        return {
          ...entry,
          ids: withheld ? null : [...new Set([...(ending?.ids ?? []), ...ids])],
          result: ending?.result ?? null,
        };
      },
    );
  },
);
