import { z } from "zod";
import { shapeProblems } from "../../engine/language/shape-problems.js";
import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { Failure, UsageError } from "../errors.js";
import { nameOf, readText } from "../offline/input.js";
import { cite, parseJson } from "../../engine/json-source.js";
import { type OutputOptions, printResult } from "../output.js";

interface Options extends OutputOptions {
  response?: string;
  rationale?: string;
  confidence?: number;
  cite?: string[];
  assistance?: string;
}

const optionalText = z.string().nullish();
const judgmentShape = z.strictObject({
  response: z.unknown().optional(),
  rationale_md: optionalText,
  confidence: z.number().nullish(),
  citations: z
    .array(z.strictObject({ resource_uri: z.string(), locator: optionalText, quote: optionalText }))
    .nullish(),
  assistance: z
    .strictObject({ provider: z.string(), model: z.string(), config: z.unknown().optional() })
    .nullish(),
});

export async function respond(
  assignmentId: string,
  file: string | undefined,
  options: Options,
): Promise<void> {
  const { client } = connect();
  const written = file === undefined ? {} : await readJudgment(file);
  const response =
    options.response === undefined ? written.response : parseResponse(options.response);
  if (response == null) throw new UsageError('Give --response, or a file that has "response".');
  const input = {
    assignmentId,
    response,
    rationaleMd: options.rationale ?? written.rationale_md,
    confidence: options.confidence ?? written.confidence,
    citations:
      options.cite?.map(parseCitation) ??
      written.citations?.map(({ resource_uri: resourceUri, ...rest }) => ({
        resourceUri,
        ...rest,
      })),
    assistance:
      options.assistance === undefined ? written.assistance : parseAssistance(options.assistance),
  };
  const result = await accepted(client.respondToAssignment({ input }));
  printResult(options, result, `Recorded your judgment on ${assignmentId}.`);
}

async function readJudgment(file: string): Promise<z.output<typeof judgmentShape>> {
  const { value, problems, locate } = parseJson(await readText(file));
  const faults =
    problems.length > 0
      ? problems
      : [...shapeProblems(judgmentShape, value, "The judgment")].map(locate);
  if (faults.length === 0) return judgmentShape.parse(value);
  const lines = faults.map((fault) => cite(nameOf(file), fault, fault.message));
  throw new Failure(lines.join("\n"), "INVALID_INPUT");
}

function parseResponse(text: string): unknown {
  const { value, problems } = parseJson(text);
  if (problems[0]) throw new UsageError(`--response: ${problems[0].message}`);
  return value;
}

function parseCitation(text: string) {
  const [, resourceUri, locator] = /^(\S+)\s+(\S.*)$/s.exec(text) ?? [];
  if (!resourceUri) throw new UsageError('Write --cite as a URI and a place in it: "URI line 4".');
  return { resourceUri, locator };
}

function parseAssistance(text: string) {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
  if (!provider || !model) throw new UsageError("Write --assistance as PROVIDER/MODEL.");
  return { provider, model };
}
