import type { ExpiryCause, InconclusiveReason } from "../../generated/graphql";

export const EXPIRY_CAUSES: Record<ExpiryCause, string> = {
  LAPSED: "The hold ran out.",
  RELEASED: "The seat was given back.",
  INELIGIBLE: "The reviewer stopped being eligible.",
  PROCESS_FINISHED: "The review ended first.",
};

export const INCONCLUSIVE_REASONS: Record<InconclusiveReason, string> = {
  CANCELLED: "An operator ended this review.",
  REVIEWERS_UNAVAILABLE: "A node's seats were not all completed by its deadline.",
  SUBJECT_WITHDRAWN: "The subject was withdrawn.",
};
