import { randomKey } from "../state";

export interface Uploaded {
  filename: string;
  mediaType: string;
  uploadId: string;
  size: number;
}

/** The review that the form describes. It is kept, key and all, so a reload cannot start a second one. */
export const blankPlan = () => ({
  /** Null until the operator chooses. */
  campaign: null as string | null,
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
