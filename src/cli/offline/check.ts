import { contentHash } from "../../engine/hash.js";
import type { ProtocolDocument } from "../../engine/language/document.js";
import type { ModelTable } from "../../engine/language/models.js";
import { MAX_DOCUMENT_KIB } from "../../engine/language/shape.js";
import { skillIdsOf, validateProtocol } from "../../engine/language/validate.js";
import { allOf } from "../../engine/language/wording.js";
import { EXIT } from "../errors.js";
import { type OutputOptions, printResult } from "../output.js";
import { nameOf, readText, UnreadableFile } from "./input.js";
import { cite, type JsonSource, parseJson, type Position } from "../../engine/json-source.js";
import { supportedModels } from "./models.js";

/** A fault of the text has no rule, and one of the whole file has no position either. */
type FileFault = { rule: number | null; path: string; message: string } & (
  | Position
  | { line: null; column: null }
);

export interface Checked {
  file: string;
  faults: FileFault[];
  /** Only if it is valid. */
  document?: ProtocolDocument;
}

export async function checkFiles(files: string[], options: OutputOptions): Promise<void> {
  const models = await supportedModels();
  const results = [];
  for (const file of files) results.push(reportOf(await checkFile(file, models)));
  printResult(options, { files: results }, results.flatMap(linesOf).join("\n"));
  if (results.some(({ valid }) => !valid)) process.exitCode = EXIT.failed;
}

export async function checkFile(path: string, models: ModelTable): Promise<Checked> {
  const file = nameOf(path);
  try {
    const source = parseJson(await readText(path));
    const faults = faultsOf(source, models).sort((a, b) => a.line - b.line || a.column - b.column);
    return faults.length > 0
      ? { file, faults }
      : { file, faults, document: source.value as ProtocolDocument };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const fault = { rule: null, path: "", message: error.reason, line: null, column: null };
    return { file, faults: [fault] };
  }
}

function faultsOf({ value, problems, locate }: JsonSource, models: ModelTable) {
  const faults = problems.map((problem): FileFault & Position => ({ rule: null, ...problem }));
  if (value === undefined) return faults;
  if (JSON.stringify(value).length > MAX_DOCUMENT_KIB * 1024) {
    const message = `A document can be at most ${MAX_DOCUMENT_KIB} KiB.`;
    return [...faults, locate({ rule: null, path: "", message })];
  }
  return [...faults, ...validateProtocol(value, { skillExists: () => true, models }).map(locate)];
}

const reportOf = ({ file, faults, document }: Checked) => ({
  file,
  valid: document !== undefined,
  contentHash: document ? contentHash(document) : null,
  faults,
  uncheckedSkills: skillIdsOf(document),
});

export const faultLines = ({ file, faults }: Checked): string[] =>
  faults.map((fault) => {
    const message = fault.rule ? `rule ${fault.rule}: ${fault.message}` : fault.message;
    return fault.line === null ? `${file}: ${message}` : cite(file, fault, message);
  });

function linesOf(report: ReturnType<typeof reportOf>): string[] {
  const { file, valid, contentHash: hash, uncheckedSkills: skills } = report;
  if (!valid) return faultLines(report);
  const caveat = `${file}: Skills cannot be checked offline. Publishing will check ${allOf(skills)}.`;
  return [`${file}: valid, ${hash}`, ...(skills.length > 0 ? [caveat] : [])];
}
