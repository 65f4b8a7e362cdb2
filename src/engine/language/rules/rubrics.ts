/** Rule 11: a response schema can be enforced, describes an object, and has no universal field. */
import { declarationOf, domainOf } from "../json-schema/fields.js";
import type { Subschema } from "../json-schema/subschema.js";
import type { Problem } from "../../json.js";
import { show } from "../wording.js";
import type { Fault } from "./fault.js";
import type { Outline } from "./outline.js";

/** The fields of every judgment, each with the rubric field that governs it. */
const UNIVERSAL_FIELDS = {
  rationale_md: "rationale",
  citations: "citations",
  confidence: "confidence",
};

export const rubricFaults = ({ nodes }: Outline): Fault[] =>
  nodes.flatMap((node) => {
    if (!node.responseSchema) return [];
    const { root, problems } = node.responseSchema;
    const misuses = root ? [...notAnObject(root, problems), ...universalFields(root)] : [];
    return [...problems, ...misuses].map(({ path, message }) => ({
      rule: 11,
      path: `${node.path}/rubric/response_schema${path}`,
      message,
    }));
  });

function notAnObject(root: Subschema, problems: Problem[]): Problem[] {
  const { types } = domainOf([root]);
  if (types?.length === 1 && types[0] === "object") return [];
  const mayBeUnread = problems.some(({ path }) => /^\/(type|\$ref|allOf)(\/|$)/.test(path));
  if (!types && mayBeUnread) return [];
  const path = root.keywords.type === undefined ? "" : "/type";
  return [{ path, message: 'A response is an object. Give its schema "type": "object".' }];
}

const universalFields = (root: Subschema): Problem[] =>
  Object.entries(UNIVERSAL_FIELDS).flatMap(([field, setting]) => {
    const path = declarationOf(root, field);
    if (path === undefined) return [];
    const message = `${show(field)} is sent beside every response, not inside it. Remove it here and set rubric.${setting}, or rename it.`;
    return { path, message };
  });
