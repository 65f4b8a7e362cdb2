import { Link } from "wouter";
import { Status } from "../../../components/badge";
import { Section } from "../../../components/page";
import { type Column, Table } from "../../../components/table";
import { pathOf, type Program } from "../frame";
import { whole } from "../wording";
import { figureOf, nameOf, type Report } from "./criteria";

type Row = NonNullable<Report["byAuthor"]>[number];

const SHOWN = ["delivery", "first_pass_acceptance", "inter_annotator_agreement", "rework"];

const criterionColumn = (key: string): Column<Row> => ({
  name: nameOf(key),
  kind: "number",
  cell({ figures }) {
    const { value, n, standing } = figures.criteria.find((criterion) => criterion.key === key)!;
    return (
      <>
        {standing === "MISSED" && <Status value={standing} />} {figureOf(key, value)}
        {n > 0 && <span className="small muted"> of {whole(n)}</span>}
      </>
    );
  },
});

export function Authors({ program, report: { byAuthor } }: { program: Program; report: Report }) {
  const columns: Column<Row>[] = [
    {
      name: "Author",
      cell: ({ author: { handle } }) => (
        <Link href={pathOf(program, `/records?author=${encodeURIComponent(handle)}`)}>
          {handle}
        </Link>
      ),
    },
    { name: "Accepted", kind: "number", cell: ({ figures }) => whole(figures.counts.accepted) },
    { name: "In review", kind: "number", cell: ({ figures }) => whole(figures.counts.inReview) },
    { name: "In rework", kind: "number", cell: ({ figures }) => whole(figures.counts.rejected) },
    ...SHOWN.map(criterionColumn),
  ];
  return (
    <Section title="By author">
      {byAuthor ? (
        <div className="figures">
          <Table
            label="By author"
            rows={byAuthor.toSorted((a, b) => a.author.handle.localeCompare(b.author.handle))}
            keyOf={({ author }) => author.id}
            columns={columns}
          />
        </div>
      ) : (
        <p className="muted">
          You are also an annotator, so this is withheld while records are in review.
        </p>
      )}
    </Section>
  );
}
