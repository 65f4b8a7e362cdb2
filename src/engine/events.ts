/** What a step reports. Events carry ids and counts, and never a judgment or a subject's text. */
import type { SeatOffer } from "./seats.js";

export type SeatChange = "opened" | "reopened" | "taken" | "closed";
export type ProcessChange = "started" | "advanced" | "finished";

export interface SeatEvent extends SeatOffer {
  type: "seat";
  change: SeatChange;
  /** On `taken`: who hears of it although their own claim now bars them. */
  claimantId?: string;
}

export interface HoldExpiredEvent {
  type: "hold_expired";
  assignmentId: string;
  processId: string;
  nodeId: string;
  reviewerId: string | null;
  expiredAt: number;
}

export interface ProcessEvent {
  type: "process";
  change: ProcessChange;
  processId: string;
  campaignId: string | null;
}

/** The seats that a user may claim have changed in a way that no seat event tells them. */
export interface EligibilityEvent {
  type: "eligibility";
  userId: string;
}

export type EngineEvent = SeatEvent | HoldExpiredEvent | ProcessEvent | EligibilityEvent;
