import type { DraftReceiptFragment, RlhfStatus } from "../../../generated/graphql";

const OUTCOMES: Record<RlhfStatus, string> = {
  ACCEPTED: "It is accepted.",
  IN_REVIEW: "It waits for a second annotator.",
  REJECTED: "It is rejected, and needs rework.",
  WITHDRAWN: "It is withdrawn.",
};

export const receiptOf = ({ effect, record }: DraftReceiptFragment): string =>
  `${effect === "UNCHANGED" ? "This very draft was sent before, so nothing changed." : "Submitted."} ${OUTCOMES[record!.status]}`;
