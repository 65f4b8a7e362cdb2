import { unreadable } from "./unreadable.js";

/**
 * A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first.
 * A cell that has such apostrophes already gets one more, so that the guard can be taken off exactly.
 */
const FORMULA = /^'*(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;

export const guardFormula = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

export const unguardFormula = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;

const FORMULA_ERROR = /^#(?:N\/A|NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!)$/;

/** A spreadsheet takes text that starts with a dash for a formula, and saves its error in its place. */
export const withoutFormulaError = (cell: string): string =>
  FORMULA_ERROR.test(cell)
    ? unreadable(`is ${cell}, a spreadsheet's error. Restore its text`)
    : cell;
