// Rows pasted from a spreadsheet, a CSV file, a Markdown table, a database shell or a JSON dump.
import { type Finding, MASK, matchesOf, type Range, rangeOf } from "../finding.js";
import { type Field, fieldsNamed, labelFor, toSnakeCase } from "./field-names.js";
import { isPlainWord, isStandIn } from "./values.js";

const LINE = /[^\n]+/g;
const CELLS = new Map([
  ["|", /([^|]*)(?:\||$)/y],
  ["\t", /([^\t]*)(?:\t|$)/y],
  [";", /("[^"]*"|[^;]*)(?:;|$)/y],
  [",", /( ?"[^"]*"|[^,]*)(?:,|$)/y],
]);
const RULER = /^[\s|:+=-]+$/;
const PERSONAL_COLUMN =
  /(?:^|_)(?:e_?mail(?:_address)?|phone|dob|ssn|(?:first|last|full|user)_?name|(?:user|customer)_id)$/;

const anyValue = (label: Field["label"]): Field => ({ label, accepts: () => true });

/** Columns that are harmless in general, but not beside an email address or a phone number. */
function aboutPerson(column: string): Field[] {
  if (/^(?:id|uuid)$/.test(column)) return [anyValue("USER_ID")];
  if (/^(?:name|customer|user|first|last)$/.test(column)) return [anyValue("NAME")];
  if (/^(?:address|city)$/.test(column)) return [anyValue("ADDRESS")];
  return /^(?:age|gender|salary|balance|diagnosis)$/.test(column) ? [anyValue("USER_DATA")] : [];
}

function cellsOf(line: string, cell: RegExp): (Range & { value: string })[] {
  const cells = [];
  cell.lastIndex = 0;
  while (cell.lastIndex < line.length) {
    const match = cell.exec(line);
    if (!match) break;
    const [, raw = ""] = match;
    const value = raw.trim().replace(/^"(.*)"$/, "$1");
    const start = match.index + raw.indexOf(value);
    cells.push({ start, end: start + value.length, value });
  }
  return cells;
}

interface Header {
  cell: RegExp;
  columns: Field[][];
}

function headerOf(line: string): Header | undefined {
  if (line.length > 1000 || !/^[\w \t|;,"*#\r-]+$/.test(line)) return undefined;
  const [, cell] = [...CELLS].find(([separator]) => line.includes(separator)) ?? [];
  if (!cell) return undefined;
  const names = cellsOf(line, cell).map(({ value }) => toSnakeCase(value));
  const isList = /^\s|[,;]\s*$/.test(line) && !line.includes("|");
  if (isList || names.length < 2 || names.some((name) => name.split("_").length > 3))
    return undefined;
  const isPersonal = names.some((name) => PERSONAL_COLUMN.test(name));
  const columns = names.map((name) => [
    ...(isPersonal ? aboutPerson(name) : []),
    ...fieldsNamed(name),
  ]);
  return columns.some((fields) => fields.length > 0) ? { cell, columns } : undefined;
}

const PAIR =
  /^[| \t]{0,8}(?<name>[A-Za-z][\w -]{1,40}?):? {0,40}[\t|] {0,40}(?<value>[^\s|`][^\t|]{0,200}?)(?=[\s|]{0,40}$)/;

/** A form laid out as a table, with a name and its value in each row. */
function pairIn(line: string): Finding | undefined {
  const pair = PAIR.exec(line);
  if (!pair) return undefined;
  const { name = "", value = "" } = pair.groups ?? {};
  // "First name | Last name" is a header.
  const label = !value.split(" ").some(isPlainWord) && labelFor(fieldsNamed(name), value, false);
  return label ? { ...rangeOf(pair), label } : undefined;
}

function delimitedRows(text: string): Finding[] {
  const findings: Finding[] = [];
  let header: Header | undefined;
  for (const { 0: line, index } of matchesOf(text, LINE)) {
    if (RULER.test(line)) continue;
    const cells = header && line.length <= 10_000 ? cellsOf(line, header.cell) : [];
    if (!header || cells.length < 2 || Math.abs(cells.length - header.columns.length) > 1) {
      const pair = pairIn(line);
      if (pair) findings.push({ ...pair, start: index + pair.start, end: index + pair.end });
      header = pair ? undefined : headerOf(line);
      continue;
    }
    for (const [i, { start, end, value }] of cells.entries()) {
      const label = labelFor(header.columns[i] ?? [], value, true);
      if (label) findings.push({ start: index + start, end: index + end, label });
    }
  }
  return findings;
}

const FLAT_OBJECT = /\{[^{}]{10,2000}/g;
const HOLDS_MAILBOX = new RegExp(String.raw`mail["']?: ?["'](?:${MASK}|[^"'@\s]{1,64}@)`, "i");
const PROPERTY =
  /\b(?<name>\w{2,12})["']?: ?(?:["'](?=[^"'\n]{1,200}["'])|(?=\d))(?<value>(?<=["'])[^"'\n]+|\d[\d.]*)/g;

function jsonRows(text: string): Finding[] {
  return matchesOf(text, FLAT_OBJECT)
    .filter(([object]) => HOLDS_MAILBOX.test(object))
    .flatMap(({ 0: object, index }) =>
      matchesOf(object, PROPERTY).flatMap((property) => {
        const { name = "", value = "" } = property.groups ?? {};
        const [field] = aboutPerson(toSnakeCase(name));
        const { start, end } = rangeOf(property);
        return field && !isStandIn(value)
          ? [{ start: index + start, end: index + end, label: field.label }]
          : [];
      }),
    );
}

export const tables = (text: string): Finding[] => [...delimitedRows(text), ...jsonRows(text)];
