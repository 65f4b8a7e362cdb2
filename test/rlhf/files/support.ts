import { tableFromIPC } from "apache-arrow";
import { parse } from "csv-parse/sync";
import { readParquet } from "parquet-wasm/node";
import type { RecordDocument } from "../../../src/rlhf/document.js";

/** Emoji with joiners, CJK, Hebrew and Arabic with direction marks, and every kind of line end. */
export const AWKWARD =
  'ship 👩‍💻🚀 数据库 ＡＢ \u200Fשלום مرحبا\u200E a\u2028b\u2029c\u0085d\r\ne\nf, "g"; é e\u0301';

export const record = (n: number, more: object = {}): RecordDocument => ({
  record_id: `rec_${n}`,
  source_ticket_id: `ticket_tok_${n}`,
  delivered_at: "2027-01-04T10:00:00.000Z",
  prompt: `Why does build ${n} fail?`,
  stated_objective: "A passing build",
  rejected_output: "Try again.",
  preferred_output: "Pin the compiler.",
  rubric_score_rejected: 2,
  rubric_score_preferred: 5,
  preference: "preferred_wins",
  engineer_remediation: ["Pin it", "Build again"],
  labels: { intent: "build" },
  consent: { training_use: true, opt_out: false },
  redaction: {
    complete: true,
    spans_removed: 0,
    checklist: {
      personal_data: true,
      credentials: true,
      api_keys: true,
      secrets: true,
      end_user_data: true,
      customer_identifiers: true,
    },
  },
  review: {
    second_annotator: "skipped",
    agreement: "not_reviewed",
    acceptance: "first_pass_accepted",
  },
  ...more,
});

/** Splits where Python's `splitlines` would, which is at more than a line feed. */
export const jsonLines = (bytes: Buffer | string): any[] =>
  String(bytes)
    .split(/[\n\r\u0085\u2028\u2029]/)
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const csvRows = (bytes: Buffer | string): any[] => parse(bytes, { columns: true });

/** Read by Apache Arrow's Rust implementation, which shares nothing with the writer. */
export function parquetRows(bytes: Buffer): any[] {
  const table = tableFromIPC(readParquet(bytes).intoIPCStream());
  return JSON.parse(JSON.stringify(table.toArray()));
}
