import { resolveIri, toAbsoluteIri } from "@hyperjump/uri";
import type { Problem } from "../../json.js";
import { didYouMean, show } from "../wording.js";
import { childrenOf, type Resource, type Subschema } from "./subschema.js";
import { KEYWORDS } from "./vocabulary.js";

const MAX_CHAIN = 128;

const IN_PLACE = [...KEYWORDS].filter(([, { inPlace }]) => inPlace).map(([name]) => name);

/** Everything in one schema that a reference can name. */
export interface Targets {
  byPath: Map<string, Subschema>;
  byUri: Map<string, Resource>;
}

export function resolveUri(reference: string, base: string): string | undefined {
  try {
    return toAbsoluteIri(resolveIri(reference, base));
  } catch {
    return undefined;
  }
}

function decode(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** Makes each reference's target a child of the subschema that refers to it. */
export function linkReferences(targets: Targets): Problem[] {
  const problems: Problem[] = [];
  for (const schema of targets.byPath.values()) {
    for (const keyword of ["$ref", "$dynamicRef"]) {
      const reference = schema.keywords[keyword];
      if (typeof reference !== "string") continue;
      const message = link(schema, keyword, reference, targets, problems.length < 10);
      if (message) problems.push({ path: `${schema.path}/${keyword}`, message });
    }
    if (schema.keywords.$dynamicAnchor !== undefined) schema.referenced = true;
  }
  return problems;
}

function link(
  schema: Subschema,
  keyword: string,
  reference: string,
  { byPath, byUri }: Targets,
  suggest: boolean,
): string | undefined {
  const [address = "", ...rest] = reference.split("#");
  const fragment = decode(rest.join("#"));
  const resource = address
    ? byUri.get(resolveUri(address, schema.resource.uri) ?? "")
    : schema.resource;
  if (!resource) {
    return `${keyword} ${show(reference)} points outside this schema, and nothing is fetched. Copy its target into "$defs".`;
  }
  const isPointer = fragment === "" || fragment.startsWith("/");
  const target = isPointer ? byPath.get(resource.path + fragment) : resource.anchors.get(fragment);
  if (!target) {
    const near = suggest ? [...byPath.keys()].map((path) => `#${path}`) : [];
    return `${keyword} ${show(reference)} does not point at a subschema.${didYouMean(reference, near)}`;
  }
  target.referenced = true;
  schema.children.set(keyword, new Map([["", target]]));
  if (keyword === "$dynamicRef" && resource.dynamicAnchors.has(fragment)) {
    schema.dynamicName = fragment;
  }
  return undefined;
}

/** Finds references that go round, or on and on, without moving into a part of the value. */
export function findEndlessChain({ byPath, byUri }: Targets): Problem | undefined {
  const resources = [...byUri.values()];
  const lengths = new Map<Subschema, number>();
  const chain: Subschema[] = [];

  const next = (schema: Subschema): Subschema[] => {
    const { dynamicName: name } = schema;
    const dynamic = name ? resources.flatMap((each) => each.dynamicAnchors.get(name) ?? []) : [];
    return [...IN_PLACE.flatMap((keyword) => childrenOf(schema, keyword)), ...dynamic];
  };

  function visit(schema: Subschema): Problem | undefined {
    const known = lengths.get(schema);
    if (chain.length + (known ?? 1) > MAX_CHAIN) {
      const message = `More than ${MAX_CHAIN} subschemas and references lead one into another from here. Flatten them.`;
      return { path: chain[0]?.path ?? "", message };
    }
    if (known) return undefined;
    if (chain.includes(schema)) {
      const message = `This refers back to ${show(`#${schema.path}`)} for the same value, so checking would never end. Recur only inside a property or an item.`;
      return { path: chain.at(-1)?.path ?? "", message };
    }
    chain.push(schema);
    let longest = 0;
    for (const child of next(schema)) {
      const problem = visit(child);
      if (problem) return problem;
      longest = Math.max(longest, lengths.get(child) ?? 0);
    }
    chain.pop();
    lengths.set(schema, longest + 1);
    return undefined;
  }

  for (const schema of byPath.values()) {
    const problem = visit(schema);
    if (problem) return problem;
  }
  return undefined;
}
