/**
 * A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first.
 * A cell that has such apostrophes already gets one more, so that the guard can be taken off exactly.
 */
const FORMULA = /^'*(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;

export const guardFormula = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

export const unguardFormula = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
