/** What became of a file's rows. */
import { count } from "../output.js";

export interface Outcome {
  line: number;
  effect: "created" | "reworked" | "unchanged" | "refused";
  errors: { code: string; message: string; path?: string | null }[];
  /** Its refusal of consent erased a record. */
  withdrew?: boolean;
  pairProblem?: string | null;
}

export class Tally {
  readonly counts = {
    rows: 0,
    created: 0,
    reworked: 0,
    unchanged: 0,
    refused: 0,
    withdrawn: 0,
    rejected: 0,
  };

  add({ effect, withdrew, pairProblem }: Outcome): void {
    const { counts } = this;
    counts.rows++;
    counts[effect]++;
    if (withdrew) counts.withdrawn++;
    if (pairProblem) counts.rejected++;
  }

  summary(dryRun: boolean): string {
    const { rows, created, reworked, unchanged, refused, withdrawn, rejected } = this.counts;
    const lines = [
      `${count(rows, "row")}: ${created} created, ${reworked} reworked, ${unchanged} unchanged, ${refused} refused.`,
      rejected > 0 &&
        `${dryRun ? "Would fail" : "Failed"} the pair check: ${count(rejected, "record")}.`,
      withdrawn > 0 &&
        `${dryRun ? "Would withdraw and erase" : "Withdrew and erased"} ${count(withdrawn, "record")}.`,
    ];
    return lines.filter(Boolean).join("\n");
  }
}
