import type { ReactNode } from "react";
import { Button } from "./button";
import { Loaded, type Query } from "./states";

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  /** An `actions` column hides its name. */
  kind?: "number" | "actions";
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  /** The first one names the row. */
  columns: Column<Row>[];
  empty?: ReactNode;
}

/** At phone width each row becomes a list of named values. */
export function Table<Row>({ label, rows, keyOf, columns, empty }: Props<Row>) {
  if (rows.length === 0) return empty;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, kind }) => (
            <th key={name} scope="col" className={kind}>
              <span className={kind === "actions" ? "visually-hidden" : undefined}>{name}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ name, cell, kind }) => (
              <td key={name} className={kind} data-name={name}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

/** Goes under a list from `usePages`. */
export const More = ({ pages }: { pages: Pages }) =>
  pages.hasNextPage && (
    <Button className="more" busy={pages.isFetchingNextPage} onClick={pages.fetchNextPage}>
      Show more
    </Button>
  );

interface PagedProps<Row> extends Omit<Props<Row>, "rows"> {
  pages: Pages & Query<{ nodes: Row[] }>;
}

/** A list from `usePages`: its loading and failure, its rows, and the button for more. */
export const PagedTable = <Row,>({ pages, ...table }: PagedProps<Row>) => (
  <>
    <Loaded query={pages}>{({ nodes }) => <Table rows={nodes} {...table} />}</Loaded>
    <More pages={pages} />
  </>
);
