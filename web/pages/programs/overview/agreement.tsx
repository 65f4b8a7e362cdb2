import { Facts, Section } from "../../../components/page";
import type { AgreementFragment as Figures } from "../../../generated/graphql";
import { kappa, SCALE, whole } from "../wording";
import type { Report } from "./criteria";

export const Agreement = ({ report }: { report: Report }) => (
  <div className="columns agreements">
    <Rater
      title="Authors and gold labels"
      summary="This κ is the one held to the target."
      rater="Gold score"
      figures={report.goldAgreement}
    />
    <Rater
      title="Authors and second annotators"
      summary="From each record's first review."
      rater="Second annotator's score"
      figures={report.annotatorAgreement}
    />
  </div>
);

const estimate = (value?: number | null, interval?: Figures["kappaInterval"]) =>
  interval && (
    <>
      <strong>{kappa(value)}</strong>{" "}
      <span className="small muted">
        (95%: {kappa(interval.low)} to {kappa(interval.high)})
      </span>
    </>
  );

interface Props {
  title: string;
  summary: string;
  rater: string;
  figures: Figures;
}

function Rater({ rater, figures, ...heading }: Props) {
  return (
    <Section {...heading}>
      {figures.undefinedReason && <p>κ is undefined. {figures.undefinedReason}</p>}
      {figures.n > 0 && (
        <>
          <Facts
            of={{
              "Cohen's κ": estimate(figures.kappa, figures.kappaInterval),
              "Weighted κ": estimate(figures.weightedKappa, figures.weightedKappaInterval),
              "Pairs of scores": whole(figures.n),
            }}
          />
          <Confusion rater={rater} table={figures.table} />
        </>
      )}
    </Section>
  );
}

function Confusion({ rater, table }: { rater: string; table: number[][] }) {
  const most = Math.max(...table.flat());
  const shadeOf = (count: number, agreed: boolean) =>
    `color-mix(in srgb, var(${agreed ? "--accent" : "--warn"}) ${12 + (count / most) * 30}%, var(--surface))`;
  return (
    <table className="confusion">
      <caption>{rater} across, author's score down</caption>
      <thead>
        <tr>
          <td>
            <span className="visually-hidden">Author's score</span>
          </td>
          {SCALE.map((score) => (
            <th key={score} scope="col">
              {score}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {table.map((counts, row) => (
          <tr key={row}>
            <th scope="row">{row + 1}</th>
            {counts.map((count, column) => (
              <td
                key={column}
                className={count === 0 ? "muted" : undefined}
                style={count > 0 ? { background: shadeOf(count, row === column) } : undefined}
              >
                {whole(count)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
