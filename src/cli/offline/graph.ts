import { diagramOf, toDot, toMermaid } from "../../engine/language/diagram.js";
import { Failure } from "../errors.js";
import { type OutputOptions, printResult } from "../output.js";
import { checkFile, faultLines } from "./check.js";
import { supportedModels } from "./models.js";

const FORMATS = { mermaid: toMermaid, dot: toDot };

export async function graphFile(
  file: string,
  options: OutputOptions & { format: keyof typeof FORMATS },
): Promise<void> {
  const checked = await checkFile(file, await supportedModels());
  if (!checked.document) throw new Failure(faultLines(checked).join("\n"), "INVALID_PROTOCOL");
  const diagram = diagramOf(checked.document);
  const text = FORMATS[options.format](diagram);
  printResult(options, { ...diagram, text }, text);
}
