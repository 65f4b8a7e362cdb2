import { randomKey } from "../state";

export interface Uploaded {
  filename: string;
  mediaType: string;
  uploadId: string;
  size: number;
}

/** The review that the form describes. It is kept, key and all, so a reload cannot start a second one. */
export const blankPlan = (campaign: string | null) => ({
  /** Null until one is chosen, and empty for none. */
  campaign,
  problem: "",
  source: "new" as "new" | "submitted",
  subjectId: "",
  title: "",
  summary: "",
  notes: "",
  submitterIds: [] as string[],
  organizationId: "",
  files: [] as Uploaded[],
  distinctReviewers: false,
  idempotencyKey: randomKey(),
});

export type Plan = ReturnType<typeof blankPlan>;
