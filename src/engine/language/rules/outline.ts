/**
 * What can be made out of a document that may be malformed anywhere. The cross-field rules read
 * this, and pass over whatever has the wrong shape, since the shape check reports that.
 */
import { isJsonObject, type Json } from "../../json.js";
import { parseSchema, type ParsedSchema } from "../json-schema/parse.js";
import { MAX_NODES } from "../shape.js";

export interface NodeOutline {
  index: number;
  path: string;
  source: Json;
  id?: string;
  type?: "review" | "reduce";
  references: Reference[];
  /** False when the node may have meant to name nodes that cannot be told. */
  whole: boolean;
  responseSchema?: ParsedSchema;
}

export interface Reference {
  role: "inputs" | "prior_nodes" | "when.node" | "output";
  path: string;
  id: string;
  /** Undefined unless exactly one node has the id. */
  target?: NodeOutline;
}

export interface Outline {
  nodes: NodeOutline[];
  output?: Reference;
}

/** Far enough over the limit, a document is not worth the work of relating its nodes. */
const MAX_OUTLINED_NODES = 2 * MAX_NODES;
/** Longer than any list that the shape allows and that a rule goes through. */
const MAX_OUTLINED_ITEMS = 200;

export const dig = (value: unknown, ...keys: string[]): Json | undefined =>
  keys.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), value as Json | undefined);

export const listAt = (value: unknown, ...keys: string[]): Json[] => {
  const list = dig(value, ...keys);
  return Array.isArray(list) ? list.slice(0, MAX_OUTLINED_ITEMS) : [];
};

export function outlineOf(document: unknown): Outline {
  const sources = listAt(document, "nodes");
  if (sources.length === 0 || sources.length > MAX_OUTLINED_NODES) return { nodes: [] };
  const nodes = sources.map(outlineNode);
  const [output] = referenceTo(dig(document, "output"), "output", "/output");
  for (const reference of referencesOf({ nodes, output })) {
    const named = nodes.filter((node) => node.id === reference.id);
    if (named.length === 1) reference.target = named[0];
  }
  for (const node of nodes) node.whole &&= node.references.every(({ target }) => target);
  return { nodes, output };
}

export const referencesOf = ({ nodes, output }: Outline): Reference[] => [
  ...nodes.flatMap((node) => node.references),
  ...(output ? [output] : []),
];

export const inputsOf = (node: NodeOutline): Reference[] =>
  node.references.filter(({ role }) => role === "inputs");

const referenceTo = (id: unknown, role: Reference["role"], path: string): Reference[] =>
  typeof id === "string" ? [{ role, path, id }] : [];

function outlineNode(source: Json, index: number): NodeOutline {
  const path = `/nodes/${index}`;
  const [id, declared, when] = ["id", "type", "when"].map((key) => dig(source, key));
  const type = declared === "review" || declared === "reduce" ? declared : undefined;

  const role = type === "reduce" ? "inputs" : "prior_nodes";
  const keys = type === "reduce" ? [role] : ["visibility", role];
  const list = dig(source, ...keys);
  const read = listAt(source, ...keys).flatMap((each, position) =>
    referenceTo(each, role, `${path}/${keys.join("/")}/${position}`),
  );
  const condition = referenceTo(dig(when, "node"), "when.node", `${path}/when/node`);
  const listIsWhole = Array.isArray(list) ? list.length === read.length : list === undefined;

  const schema = type === "review" ? dig(source, "rubric", "response_schema") : undefined;
  return {
    index,
    path,
    source,
    id: typeof id === "string" ? id : undefined,
    type,
    references: [...read, ...condition],
    whole:
      listIsWhole &&
      (type === "review" || (type === "reduce" && read.length > 0)) &&
      (when === undefined || condition.length > 0),
    responseSchema: isJsonObject(schema) ? parseSchema(schema) : undefined,
  };
}
