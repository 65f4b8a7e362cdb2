import { type Audit, audit } from "../../engine/audit.js";
import { isJsonObject } from "../../engine/json.js";
import { shapeProblems } from "../../engine/language/shape-problems.js";
import { counted, show } from "../../engine/language/wording.js";
import { type ProcessRecord, recordShape } from "../../engine/record-shape.js";
import { EXIT, Failure } from "../errors.js";
import { type OutputOptions, printResult } from "../output.js";
import { nameOf, readText } from "./input.js";
import { cite, type JsonSource, parseJson } from "../../engine/json-source.js";

export async function auditFile(file: string, options: OutputOptions): Promise<void> {
  const source = parseJson(await readText(file));
  const record = recordIn(nameOf(file), source);
  const result = audit(record);
  const message = sentenceOf(result, record);
  const found = result.verdict === "mismatch" ? source.locate(result) : undefined;

  const { id: processId, protocol_hash: protocolHash } = record;
  const text = found ? cite(nameOf(file), found, message) : message;
  printResult(options, { ...result, message, ...found, processId, protocolHash }, text);
  if (result.verdict !== "confirmed") process.exitCode = EXIT.failed;
}

function recordIn(name: string, { value, problems, locate }: JsonSource): ProcessRecord {
  if (problems[0]) throw new Failure(cite(name, problems[0], problems[0].message));
  if (!isJsonObject(value) || !("protocol_hash" in value || "node_results" in value)) {
    throw new Failure(
      `${name}: This is not a process record. Save the value of a review process's "record" field, with nothing around it.`,
    );
  }
  const [problem] = shapeProblems(recordShape, value, "The record");
  if (!problem) return recordShape.parse(value);
  throw new Failure(cite(name, locate(problem), `Not a whole process record: ${problem.message}`));
}

function sentenceOf(result: Audit, record: ProcessRecord): string {
  const reductions = record.node_results.filter((node) => node.reduction).length;
  const end = record.outcome ?? `inconclusive (${record.inconclusive_reason})`;
  switch (result.verdict) {
    case "confirmed":
      return `Confirmed: ${show(record.id)} finished ${end}. Its hashes, seats, node statuses and ${counted(reductions, "reduction")} match.\nProtocol: ${record.protocol_hash}`;
    case "unfinished":
      return "Unfinished: the record matches so far, but has no outcome to confirm. Export it again when the process has finished.";
    case "blinded":
      return "Blinded: the protocol hash and seats match, but the judgments and outcome were withheld from whoever exported this record. Export it as someone who cannot review the subject, or when its reviews have finished.";
    case "mismatch":
      return `Mismatch (${result.check}): ${result.message}`;
  }
}
