import type { AgreementFragment, TimelinessFragment } from "../../client/generated/graphql.js";
import { connect } from "../connection.js";
import { table, words } from "../lists.js";
import { type OutputOptions, printResult } from "../output.js";

export async function report(
  options: OutputOptions & { program: string; from?: string; to?: string },
) {
  const { program, from, to } = options;
  const { client } = connect();
  const figures = await client.rlhfReport({ program, from, to });
  const { counts } = figures;
  const criteria = table(figures.criteria, {
    standing: (one) => words(one.standing),
    value: (one) => decimal(one.value),
    target: (one) => decimal(one.target),
    n: (one) => one.n,
    criterion: (one) => one.description,
  });
  const lines = [
    criteria,
    "",
    `Records: ${counts.accepted} accepted, ${counts.inReview} in review (${counts.stalled} stalled), ${counts.rejected} rejected, ${counts.withdrawn} withdrawn`,
    `Second annotator: ${decimal(figures.secondAnnotatorShare)} assigned, ${decimal(figures.secondAnnotatorCompletedShare)} completed`,
    `First-pass acceptance: ${decimal(figures.firstPassAcceptanceOnDraw)} on the random draw, ${decimal(figures.firstPassAcceptance)} over all`,
    `Deliveries: ${timeliness(figures.deliveries)}, ${figures.closureUnknown} with no closing time`,
    `Reworks: ${timeliness(figures.reworks)}`,
    `Authors and second annotators: ${agreement(figures.annotatorAgreement)}`,
    `Authors and gold labels: ${agreement(figures.goldAgreement)}`,
  ];
  // Only JSON has room for each author and each day.
  const parts = options.json ? await client.rlhfReportParts({ program, from, to }) : {};
  printResult(options, { ...figures, ...parts }, lines.join("\n"));
}

const decimal = (value: number | null | undefined): string => value?.toFixed(3) ?? "-";

const timeliness = ({ onTime, late, open, overdue }: TimelinessFragment): string =>
  `${onTime} on time, ${late} late, ${open} open (${overdue} overdue)`;

function agreement({
  kappa,
  kappaInterval,
  weightedKappa,
  n,
  undefinedReason,
}: AgreementFragment): string {
  if (kappa == null) return `no κ. ${undefinedReason}`;
  const interval = kappaInterval
    ? ` (95%: ${decimal(kappaInterval.low)} to ${decimal(kappaInterval.high)})`
    : "";
  return `κ ${decimal(kappa)}${interval}, weighted ${decimal(weightedKappa)}, n ${n}`;
}
