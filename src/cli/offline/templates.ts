import type { z } from "zod";
import {
  describeTemplates,
  expandTemplate,
  type TemplateSummary,
} from "../../engine/language/templates.js";
import { show } from "../../engine/language/wording.js";
import { Refusal } from "../../engine/refusal.js";
import { UsageError } from "../errors.js";
import { type OutputOptions, printResult } from "../output.js";
import { supportedModels } from "./models.js";

type Schema = z.core.JSONSchema.BaseSchema;

const parametersOf = (template: TemplateSummary | undefined) =>
  new Map(Object.entries(template?.parametersSchema.properties ?? {}) as [string, Schema][]);

export async function listTemplates(options: OutputOptions): Promise<void> {
  const templates = describeTemplates(await supportedModels());
  const isCommon = (key: string) => templates.every((template) => parametersOf(template).has(key));
  const linesOf = (template: TemplateSummary | undefined, common: boolean) =>
    [...parametersOf(template)].filter(([key]) => isCommon(key) === common).map(parameterLine);
  const sections = [
    ...templates.map((one) => [`${one.name}: ${one.description}`, ...linesOf(one, false)]),
    ["Every template also takes:", ...linesOf(templates[0], true)],
  ];
  printResult(options, { templates }, sections.map((lines) => lines.join("\n")).join("\n\n"));
}

function parameterLine([key, schema]: [string, Schema]): string {
  const choices = schema.enum ? ` One of ${schema.enum.join(", ")}.` : "";
  const standard =
    schema.default === undefined ? "" : ` Default: ${JSON.stringify(schema.default)}`;
  return `  ${key.padEnd(17)}${schema.description}${choices}${standard}`;
}

export async function newProtocol(
  name: string,
  pairs: string[],
  options: OutputOptions,
): Promise<void> {
  const models = await supportedModels();
  const schemas = parametersOf(describeTemplates(models).find((one) => one.name === name));
  const parameters = new Map<string, unknown>();
  for (const pair of pairs) {
    const [, key, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!key) throw new UsageError(`Write a parameter as NAME=VALUE, not ${show(pair)}.`);
    if (parameters.has(key)) throw new UsageError(`${show(key)} is given twice.`);
    parameters.set(key, valueOf(text, schemas.get(key)));
  }
  try {
    const document = expandTemplate(name, Object.fromEntries(parameters), models);
    console.log(JSON.stringify(document, null, options.json ? 0 : 2));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new UsageError(error.errors.map(({ message }) => message).join("\n"));
  }
}

/** Text that is not of the parameter's type is left as text, for the template to refuse. */
function valueOf(text: string, schema: Schema | undefined): unknown {
  if (schema?.type === "string") return text;
  if (schema?.type === "array" && !text.startsWith("[")) {
    return text.split(",").map((item) => valueOf(item.trim(), schema.items as Schema));
  }
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
