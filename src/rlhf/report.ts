/** From counts to figures, each beside its target. */
import { type AgreementFigures, agreementOf } from "./agreement.js";
import type { Rater, Tallies, TallyKey } from "./tallies.js";

/** Below this many records or pairs of scores, a rate is not held to its target. */
export const LEAST_SAMPLE = 30;

export interface Targets {
  secondAnnotatorRate: number;
  firstPassTarget: number;
  kappaTarget: number;
  deliveryDays: number;
  reworkDays: number;
}

export interface Overdue {
  deliveries: number;
  reworks: number;
}

export interface Timeliness {
  onTime: number;
  late: number;
  open: number;
  /** Those of `open` that are past their time. */
  overdue: number;
}

export type Standing = "met" | "missed" | "too_little_data" | "not_measurable";

export interface Criterion {
  key: string;
  description: string;
  value: number | null;
  target: number | null;
  n: number;
  standing: Standing;
}

export type Figures = ReturnType<typeof figuresOf>;

const SCALE = [1, 2, 3, 4, 5];

const rate = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** With `blinded`, agreement leaves out the records that are in review. */
export function figuresOf(tallies: Tallies, overdue: Overdue, targets: Targets, blinded = false) {
  const count = (key: TallyKey) => tallies[key] ?? 0;
  const pairs = (key: `${Rater}_${number}_${number}`) =>
    count(key) + (blinded ? 0 : count(`blind_${key}`));
  const agreement = (rater: Rater): AgreementFigures =>
    agreementOf(SCALE.map((author) => SCALE.map((other) => pairs(`${rater}_${author}_${other}`))));
  const timeliness = (of: "delivery" | "rework", overdue: number): Timeliness => ({
    onTime: count(`${of}_on_time`),
    late: count(`${of}_late`),
    open: count(`${of}_open`),
    overdue,
  });

  const figures = {
    counts: {
      inReview: count("in_review"),
      accepted: count("accepted"),
      rejected: count("rejected"),
      withdrawn: count("withdrawn"),
      stalled: count("stalled"),
    },
    secondAnnotatorShare: rate(count("seconded"), count("counted")),
    secondAnnotatorCompletedShare: rate(count("second_completed"), count("counted")),
    firstPassAcceptance: rate(count("first_pass"), count("decided")),
    firstPassAcceptanceOnDraw: rate(count("first_pass_drawn"), count("decided_drawn")),
    deliveries: timeliness("delivery", overdue.deliveries),
    closureUnknown: count("delivery_unknown"),
    reworks: timeliness("rework", overdue.reworks),
    annotatorAgreement: agreement("annotator"),
    goldAgreement: agreement("gold"),
  };

  const punctual = ({ onTime, late, overdue }: Timeliness) =>
    judged(rate(onTime, onTime + late + overdue), 1, onTime + late + overdue);
  const ofAccepted = (key: TallyKey) =>
    judged(rate(count(key), count("accepted")), 1, count("accepted"));
  const { goldAgreement: gold } = figures;
  const criteria: Criterion[] = [
    {
      key: "delivery",
      description: `Share delivered within ${targets.deliveryDays} business days of the ticket's closure`,
      ...punctual(figures.deliveries),
    },
    {
      key: "second_annotator_review",
      description: "Share given a second annotator",
      ...judged(figures.secondAnnotatorShare, targets.secondAnnotatorRate, count("counted")),
    },
    {
      key: "first_pass_acceptance",
      description: "Share of the random draw accepted at the first pass",
      ...judged(
        figures.firstPassAcceptanceOnDraw,
        targets.firstPassTarget,
        count("decided_drawn"),
        LEAST_SAMPLE,
      ),
    },
    {
      key: "inter_annotator_agreement",
      description: "Cohen's κ between authors and the client's labelled sample",
      ...judged(gold.plain?.value ?? null, targets.kappaTarget, gold.n, LEAST_SAMPLE),
    },
    {
      key: "rework",
      description: `Share of rejections reworked within ${targets.reworkDays} business days`,
      ...punctual(figures.reworks),
    },
    {
      key: "consent",
      description: "Share of accepted records with consent and no opt-out",
      ...ofAccepted("accepted_consented"),
    },
    {
      key: "redaction",
      description: "Share of accepted records whose whole checklist a person ticked",
      ...ofAccepted("accepted_redacted"),
    },
    {
      key: "pair_quality",
      description: "Share of accepted records whose verified preferred output wins",
      ...ofAccepted("accepted_preferred_wins"),
    },
    {
      key: "ownership",
      description:
        "The records are the client's. This server trains on none; what is done with a copy, it cannot see.",
      value: null,
      target: null,
      n: count("accepted"),
      standing: "not_measurable",
    },
  ];
  return { ...figures, criteria };
}

function judged(
  value: number | null,
  target: number,
  n: number,
  least = 1,
): Omit<Criterion, "key" | "description"> {
  const standing =
    value === null || n < least ? "too_little_data" : value >= target ? "met" : "missed";
  return { value, target, n, standing };
}
