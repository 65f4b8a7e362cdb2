import { Status, toneOf } from "../../../components/badge";
import { Section } from "../../../components/page";
import { type Column, Table } from "../../../components/table";
import { counted, inWords } from "../../../components/words";
import type * as api from "../../../generated/graphql";
import { kappa, percent, whole } from "../wording";

export type Report = api.ReportViewFragment;
type Criterion = api.CriterionFragment;

const NAMES: Record<string, string> = {
  delivery: "Delivered on time",
  second_annotator_review: "Second annotator",
  first_pass_acceptance: "First-pass acceptance",
  inter_annotator_agreement: "Agreement with gold",
  rework: "Reworked on time",
};

export const nameOf = (key: string): string => NAMES[key] ?? inWords(key);

export const figureOf = (key: string, value?: number | null): string =>
  key === "inter_annotator_agreement" ? kappa(value) : percent(value);

export function Totals({ report: { counts, deliveries, reworks } }: { report: Report }) {
  const totals = {
    Accepted: counts.accepted,
    "In review": counts.inReview,
    "In rework": counts.rejected,
    "Overdue deliveries": deliveries.overdue,
    "Overdue reworks": reworks.overdue,
    Stalled: counts.stalled,
    Withdrawn: counts.withdrawn,
  };
  return (
    <dl className="card totals">
      {Object.entries(totals).map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{whole(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

const punctuality = ({ onTime, late, open, overdue }: api.TimelinessFragment) =>
  `${whole(onTime)} on time, ${whole(late)} late, ${whole(overdue)} overdue, ${whole(open - overdue)} not yet due.`;

/** What a figure alone would hide. */
function detailsOf(report: Report): Record<string, string | false> {
  const { closureUnknown, secondAnnotatorCompletedShare: completed, firstPassAcceptance } = report;
  const unknown =
    closureUnknown > 0 ? ` Closure unknown for ${counted(closureUnknown, "record")}.` : "";
  return {
    delivery: punctuality(report.deliveries) + unknown,
    second_annotator_review: completed != null && `${percent(completed)} have had that review.`,
    first_pass_acceptance:
      firstPassAcceptance != null &&
      `${percent(firstPassAcceptance)} over all records, which the unreviewed ones flatter.`,
    rework: punctuality(report.reworks),
  };
}

export function Criteria({ report }: { report: Report }) {
  const details = detailsOf(report);
  const columns: Column<Criterion>[] = [
    {
      name: "Criterion",
      cell: ({ key, description }) => (
        <>
          <strong>{nameOf(key)}</strong>
          <p className="hint">
            {description.replace(/\.?$/, ".")} {details[key]}
          </p>
        </>
      ),
    },
    { name: "Figure", cell: (criterion) => criterion.target != null && <Gauge of={criterion} /> },
    {
      name: "Target",
      kind: "number",
      cell: ({ key, target }) => target != null && figureOf(key, target),
    },
    { name: "Sample", kind: "number", cell: ({ n, target }) => target != null && whole(n) },
    { name: "Standing", cell: ({ standing }) => <Status value={standing} /> },
  ];
  return (
    <Section title="Acceptance criteria">
      <Table
        label="Acceptance criteria"
        rows={report.criteria}
        keyOf={({ key }) => key}
        columns={columns}
      />
    </Section>
  );
}

const Gauge = ({ of: { key, value, target, standing } }: { of: Criterion }) => (
  <span className={`gauge ${toneOf(standing)}`}>
    <strong>{figureOf(key, value)}</strong>
    <span className="track" aria-hidden>
      <span className="fill" style={{ width: `${Math.max(0, value ?? 0) * 100}%` }} />
      <span className="target" style={{ left: `${(target ?? 0) * 100}%` }} />
    </span>
  </span>
);
