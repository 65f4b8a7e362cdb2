/** Cohen's κ, with the large-sample interval of Fleiss, Cohen and Everitt (1969). */

/** `table[i][j]` counts the items that one rater scored `i + 1` and the other `j + 1`. */
export type ConfusionTable = number[][];

export interface Kappa {
  value: number;
  /** The 95% interval. */
  low: number;
  high: number;
}

export interface AgreementFigures {
  n: number;
  table: ConfusionTable;
  plain: Kappa | null;
  weighted: Kappa | null;
  undefinedReason: string | null;
}

type Weight = (i: number, j: number) => number;

const Z_95 = 1.959964;

const sum = (terms: number[]): number => terms.reduce((total, term) => total + term, 0);

export function agreementOf(table: ConfusionTable): AgreementFigures {
  const n = sum(table.flat());
  const undefinedReason = whyUndefined(table, n);
  if (undefinedReason) return { n, table, plain: null, weighted: null, undefinedReason };
  const plain = kappa(table, n, (i, j) => Number(i === j));
  const weighted = kappa(table, n, (i, j) => 1 - ((i - j) / (table.length - 1)) ** 2);
  return { n, table, plain, weighted, undefinedReason };
}

function whyUndefined(table: ConfusionTable, n: number): string | null {
  if (n === 0) return "There are no pairs of scores yet.";
  if (!table.some((row, i) => row[i] === n)) return null;
  return "Both raters gave the same one score throughout, so agreement by chance is total.";
}

function kappa(table: ConfusionTable, n: number, weight: Weight): Kappa {
  const cells = table.flatMap((row, i) => row.map((count, j) => ({ i, j, p: count / n })));
  // How well a score would agree with the other rater's by chance.
  const rowChance = (i: number) => sum(cells.map(({ j, p }) => p * weight(i, j)));
  const columnChance = (j: number) => sum(cells.map(({ i, p }) => p * weight(i, j)));

  const observed = sum(cells.map(({ i, j, p }) => p * weight(i, j)));
  const chance = sum(cells.map(({ i, p }) => p * rowChance(i)));
  const value = (observed - chance) / (1 - chance);

  const spread = sum(
    cells.map(
      ({ i, j, p }) => p * (weight(i, j) - (rowChance(i) + columnChance(j)) * (1 - value)) ** 2,
    ),
  );
  const variance = (spread - (value - chance * (1 - value)) ** 2) / (n * (1 - chance) ** 2);
  const margin = Z_95 * Math.sqrt(Math.max(0, variance));
  // Rounded past any digit that matters, so that 0.8 is never reported as just short of 0.8.
  const tidy = (x: number) => Math.max(-1, Math.min(1, Math.round(x * 1e12) / 1e12)) + 0;
  return { value: tidy(value), low: tidy(value - margin), high: tidy(value + margin) };
}
