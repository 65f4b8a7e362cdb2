import { fileURLToPath } from "node:url";
import { shapeProblems } from "../engine/language/shape-problems.js";
import { type Mapping, mappingShape } from "../rlhf/files/mapping.js";
import { Failure } from "./errors.js";
import { readText } from "./offline/input.js";
import { cite, parseJson } from "../engine/json-source.js";

const ZENDESK = fileURLToPath(new URL("../../schemas/mappings/zendesk.json", import.meta.url));

/** The value of `--mapping`. */
export async function readMapping(name: string | undefined): Promise<Mapping | undefined> {
  if (name === undefined) return undefined;
  const { value, problems, locate } = parseJson(
    await readText(name === "zendesk" ? ZENDESK : name),
  );
  const found =
    problems.length > 0 ? problems : shapeProblems(mappingShape, value, "The mapping").map(locate);
  if (found.length === 0) return mappingShape.parse(value);
  const lines = found.map((problem) => cite(name, problem, problem.message));
  throw new Failure(lines.join("\n"), "INVALID_INPUT");
}
