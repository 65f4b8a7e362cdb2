/** The official JSON Schema test suite, as protocols and responses. */
import type { Json, JsonObject } from "../../src/engine/json.js";
import type { ProtocolDocument } from "../../src/engine/language/document.js";
import { edit, single } from "../engine/language/documents.js";
import { sharedFiles } from "./shared.js";

export interface SuiteGroup {
  name: string;
  /** The default protocol, whose response carries the group's schema as the property `value`. */
  document: ProtocolDocument;
  cases: { name: string; response: JsonObject; valid: boolean }[];
}

interface OfficialGroup {
  description: string;
  schema: JsonObject | boolean;
  tests: { description: string; data: Json; valid: boolean }[];
}

/** The groups that cannot publish: two refer to the remote meta-schema, and two contain a NUL. */
export const REFUSED_GROUPS = [
  "const.json: nul characters in strings",
  "defs.json: validate definition against metaschema",
  "enum.json: nul characters in strings",
  "ref.json: remote ref, containing refs itself",
];

export const suiteGroups = (): SuiteGroup[] =>
  sharedFiles("data/json-schema-suite").flatMap(({ name, text }) =>
    (JSON.parse(text) as OfficialGroup[]).map((group) => asProtocol(name, group)),
  );

function asProtocol(file: string, { description, schema, tests }: OfficialGroup): SuiteGroup {
  // An $id keeps "#" meaning the group's schema once that is nested.
  const value =
    typeof schema === "boolean" ? schema : { $id: "https://suite.test/root", ...schema };
  return {
    name: `${file}: ${description}`,
    document: edit(single, {
      "/nodes/0/rubric/response_schema/properties/value": value,
      "/nodes/0/rubric/rationale": "optional",
    }),
    cases: tests.map(({ description: name, data, valid }) => ({
      name,
      response: { verdict: "accept", value: data },
      // The suite's strings in format.json are all malformed, and pass only as annotations.
      valid: valid && !(file === "format.json" && typeof data === "string"),
    })),
  };
}
