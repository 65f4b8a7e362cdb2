/** Rows from a table as a spreadsheet saves it. */
import { fold } from "../../rlhf/files/fields.js";
import { unguardFormula, withoutFormulaError } from "../../rlhf/files/formulas.js";
import { toDraft } from "../../rlhf/files/to-draft.js";
import { count } from "../output.js";
import { linesOf } from "../text-lines.js";
import { findHeader } from "./csv-header.js";
import { recordsOf } from "./csv-records.js";
import { badRow, MAX_ROW_BYTES, type Reader } from "./source.js";

export const readCsv: Reader = async function* (bytes, reading) {
  const lines = linesOf(bytes, MAX_ROW_BYTES);
  const { names, delimiter, links } = await findHeader(lines, reading);
  const positions = new Map(names.map((name, position) => [fold(name), position]));
  const positionOf = new Map(
    links.flatMap((link) => link.names).map((name) => [name, positions.get(fold(name))]),
  );
  const named = names.findLastIndex((name) => name !== "") + 1;
  // Only in a file of ours is a leading apostrophe known to be a guard, and not the text's own.
  const exported = names.includes("record_id") && names.includes("review_acceptance");

  for await (const record of recordsOf(lines, delimiter)) {
    if ("errors" in record) {
      yield record;
      continue;
    }
    const { line, cells } = record;
    if (cells.every((cell) => cell.trim() === "")) continue;
    // With a cell too many or too few, another column's yes or no could be read as consent.
    if (cells.length < named || cells.length > names.length || cells.slice(named).some(Boolean)) {
      yield badRow(
        line,
        `The row has ${count(cells.length, "cell")}, but the header names ${named}.`,
      );
      continue;
    }
    const cellOf = (name: string) => {
      const cell = cells[positionOf.get(name) ?? -1];
      return cell && (exported ? unguardFormula(cell) : withoutFormulaError(cell));
    };
    yield { line, ...toDraft(cellOf, { ...reading, links }) };
  }
};
