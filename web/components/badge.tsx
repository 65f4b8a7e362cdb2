import type { ReactNode } from "react";
import { inWords } from "./words";

export type Tone = "neutral" | "info" | "good" | "warn" | "bad";

export const Badge = ({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
);

const TONES: Record<string, Tone> = {
  ACCEPT: "good",
  ACCEPTED: "good",
  COMPLETED: "good",
  MET: "good",
  RUNNING: "info",
  IN_REVIEW: "info",
  PENDING: "info",
  UNRESOLVED: "warn",
  INCONCLUSIVE: "warn",
  EXPIRED: "warn",
  REJECT: "bad",
  REJECTED: "bad",
  FAILED: "bad",
  INVALID: "bad",
  MISSED: "bad",
};

export const toneOf = (status: string): Tone => TONES[status] ?? "neutral";

/** Any of the API's statuses and outcomes. */
export const Status = ({ value }: { value: string }) => (
  <Badge tone={toneOf(value)}>{inWords(value)}</Badge>
);

/** Where a process stands: its outcome once it has one. */
export function ProcessStatus({
  process,
}: {
  process: { status: string; outcome?: string | null; inconclusiveReason?: string | null };
}) {
  const { status, outcome, inconclusiveReason } = process;
  return <Status value={outcome ?? (inconclusiveReason ? "INCONCLUSIVE" : status)} />;
}
