/** Each chart is a picture with a sentence for its name, and one table under them has every figure. */
import { type ReactNode, useState } from "react";
import { Section } from "../../../components/page";
import { type Column, Table } from "../../../components/table";
import { counted } from "../../../components/words";
import { percent, whole } from "../wording";
import { nameOf, type Report } from "./criteria";
import { RATES, STATUSES, type Step, stepsOf } from "./series";

const SERIES = {
  accepted: "Accepted",
  inReview: "In review",
  rejected: "In rework",
  withdrawn: "Withdrawn",
};

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const dateOf = ({ day }: Step) => dates.format(new Date(day));
const totalOf = ({ counts }: Step) => STATUSES.reduce((sum, status) => sum + counts[status], 0);

const COLUMNS: Column<Step>[] = [
  { name: "From", cell: dateOf },
  ...STATUSES.map((status): Column<Step> => ({
    name: SERIES[status],
    kind: "number",
    cell: ({ counts }) => whole(counts[status]),
  })),
  ...RATES.map((rate): Column<Step> => ({
    name: `${nameOf(rate)} so far`,
    kind: "number",
    cell: ({ rates }) => percent(rates[rate]),
  })),
];

export function Trends({ report }: { report: Report }) {
  const { days, steps } = stepsOf(report.byDay);
  const [tabled, setTabled] = useState(false);
  return (
    <Section title="Over time">
      <Volume steps={steps} unit={days === 1 ? "each day" : `every ${days} days`} />
      <div className="columns rates">
        {RATES.map((rate) => (
          <Rate
            key={rate}
            rate={rate}
            steps={steps}
            target={report.criteria.find(({ key }) => key === rate)?.target ?? 1}
          />
        ))}
      </div>
      <details className="figures" onToggle={({ currentTarget }) => setTabled(currentTarget.open)}>
        <summary>Show as a table</summary>
        {tabled && (
          <Table label="Over time" rows={steps} keyOf={({ day }) => day} columns={COLUMNS} />
        )}
      </details>
    </Section>
  );
}

interface ChartProps {
  title: string;
  legend: ReactNode;
  /** What it shows, for someone who cannot see it. */
  summary: string;
  /** The top of the scale, which starts at zero. */
  top: string;
  steps: Step[];
  children: ReactNode;
}

const Chart = ({ title, legend, summary, top, steps, children }: ChartProps) => (
  <figure className="chart">
    <figcaption>
      <h3>{title}</h3>
      <span className="row small muted">{legend}</span>
    </figcaption>
    <p className="visually-hidden">{summary}</p>
    <div className="axes" aria-hidden>
      <div className="scale">
        <span>{top}</span>
        <span>0</span>
      </div>
      <div className="plot">{children}</div>
      <div className="days">
        <span>{dateOf(steps[0]!)}</span>
        {steps.length > 1 && <span>{dateOf(steps.at(-1)!)}</span>}
      </div>
    </div>
  </figure>
);

function Volume({ steps, unit }: { steps: Step[]; unit: string }) {
  const totals = steps.map(totalOf);
  const most = Math.max(1, ...totals);
  const sum = totals.reduce((sum, total) => sum + total);
  return (
    <Chart
      title={`Records submitted ${unit}`}
      summary={`${counted(sum, "record")} in all, and at most ${whole(most)} in one bar.`}
      legend={STATUSES.map((status) => (
        <span key={status} className="legend">
          <span className={`series ${status}`} /> {SERIES[status]}
        </span>
      ))}
      top={whole(most)}
      steps={steps}
    >
      {steps.map((step) => (
        <div
          key={step.day}
          className="bar"
          title={[
            dateOf(step),
            ...STATUSES.map((one) => `${SERIES[one]}: ${step.counts[one]}`),
          ].join("\n")}
        >
          {STATUSES.filter((status) => step.counts[status] > 0).map((status) => (
            <span
              key={status}
              className={`series ${status}`}
              style={{ height: `${(step.counts[status] / most) * 100}%` }}
            />
          ))}
        </div>
      ))}
    </Chart>
  );
}

function Rate({
  rate,
  steps,
  target,
}: {
  rate: (typeof RATES)[number];
  steps: Step[];
  target: number;
}) {
  const known = steps.flatMap(({ rates: { [rate]: value } }, index) =>
    value === null ? [] : { value, x: steps.length > 1 ? index / (steps.length - 1) : 0.5 },
  );
  const points = known.map(({ x, value }) => `${x},${1 - value}`);
  const [first, last] = [known[0]?.value, known.at(-1)?.value];
  return (
    <Chart
      title={`${nameOf(rate)} so far`}
      summary={
        last === undefined
          ? "There is no figure yet."
          : `From ${percent(first)} to ${percent(last)}.`
      }
      legend={
        <span className="legend">
          <span className="dashes" /> Target {percent(target)}
        </span>
      }
      top="100%"
      steps={steps}
    >
      <svg viewBox="0 0 1 1" preserveAspectRatio="none">
        <line className="goal" x1={0} x2={1} y1={1 - target} y2={1 - target} />
        <polyline className="rate" points={points.join(" ")} />
        {last !== undefined && <path className="rate latest" d={`M${points.at(-1)} h0`} />}
      </svg>
    </Chart>
  );
}
