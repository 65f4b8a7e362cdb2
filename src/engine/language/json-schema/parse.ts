import { findUnstorable, isJsonObject, pointer, type Json, type Problem } from "../../json.js";
import { shapeProblems } from "../shape-problems.js";
import { show } from "../wording.js";
import { MAX_PROBLEMS } from "./evaluation.js";
import type { PatternAt } from "./keyword.js";
import { compilePattern, parsingCost, type Pattern } from "./pattern.js";
import { findEndlessChain, linkReferences, resolveUri, type Targets } from "./references.js";
import type { Resource, Subschema } from "./subschema.js";
import { KEYWORDS, unknownKeyword } from "./vocabulary.js";

const MAX_SCHEMA_BYTES = 256 * 1024;
/** In RE2 instructions, over all of a schema's patterns. `.{1,1000}` takes 2,000. */
const MAX_PATTERNS_SIZE = 100_000;

/** The base of a schema with no `$id`. It only has to be absolute: nothing is ever fetched. */
const DEFAULT_URI = "https://schema.invalid/root";

export interface ParsedSchema {
  /** The well-formed parts, if any could be read. It may judge values only with no problems. */
  root?: Subschema;
  problems: Problem[];
}

export function parseSchema(source: unknown): ParsedSchema {
  const problem = findUnstorable(source) ?? findOversize(source);
  return problem ? { problems: [problem] } : new Parser().parse(source);
}

function findOversize(source: unknown): Problem | undefined {
  const bytes = new TextEncoder().encode(JSON.stringify(source)).length;
  if (bytes <= MAX_SCHEMA_BYTES) return undefined;
  return { path: "", message: `A schema can take ${MAX_SCHEMA_BYTES} bytes, not ${bytes}.` };
}

const newResource = (uri: string, path: string): Resource => ({
  uri,
  path,
  anchors: new Map(),
  dynamicAnchors: new Map(),
});

class Parser {
  private readonly problems: Problem[] = [];
  private readonly targets: Targets = { byPath: new Map(), byUri: new Map() };
  private readonly patterns = new Map<string, Pattern>();
  private patternsSize = 0;

  parse(source: unknown): ParsedSchema {
    const base = newResource(DEFAULT_URI, "");
    const root = this.read(source, "", base);
    if (root.resource === base) this.targets.byUri.set(base.uri, base);
    for (const { path, message } of linkReferences(this.targets)) this.report(path, message);
    const endless = findEndlessChain(this.targets);
    if (endless) this.report(endless.path, endless.message);
    for (const schema of this.targets.byPath.values()) this.compile(schema);
    return { root, problems: this.problems };
  }

  private report(path: string, message: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ path, message });
  }

  private read(source: unknown, path: string, resource: Resource): Subschema {
    const schema: Subschema = {
      path,
      keywords: {},
      forbids: source === false,
      resource,
      children: new Map(),
      referenced: false,
      checks: [],
    };
    this.targets.byPath.set(path, schema);
    if (isJsonObject(source)) {
      for (const [name, argument] of Object.entries(source)) this.admit(schema, name, argument);
      this.identify(schema);
      this.readChildren(schema);
    } else if (typeof source !== "boolean") {
      const hint = path.endsWith("/items") ? ' For a tuple, use "prefixItems".' : "";
      this.report(path, `A schema must be an object or a boolean, not ${show(source)}.${hint}`);
    }
    return schema;
  }

  private admit(schema: Subschema, name: string, argument: Json): void {
    if (this.problems.length >= MAX_PROBLEMS) return;
    const at = schema.path + pointer([name]);
    const keyword = KEYWORDS.get(name);
    if (!keyword) return this.report(at, unknownKeyword(name));
    const problems = shapeProblems(keyword.shape, argument, name);
    for (const { path, message } of problems) this.report(at + path, message);
    if (problems.length === 0) schema.keywords[name] = argument;
  }

  /** Records the names by which references can reach a subschema. */
  private identify(schema: Subschema): void {
    const { path, keywords } = schema;
    if (typeof keywords.$id === "string") {
      const uri = resolveUri(keywords.$id, schema.resource.uri);
      if (uri === undefined || this.targets.byUri.has(uri)) {
        const fault = uri === undefined ? "is not a URI" : "is already used in this schema";
        this.report(`${path}/$id`, `$id ${show(keywords.$id)} ${fault}. Change or remove it.`);
      } else {
        schema.resource = newResource(uri, path);
        this.targets.byUri.set(uri, schema.resource);
      }
    }
    const { anchors, dynamicAnchors } = schema.resource;
    for (const keyword of ["$anchor", "$dynamicAnchor"]) {
      const name = keywords[keyword];
      if (typeof name !== "string") continue;
      if ((anchors.get(name) ?? schema) !== schema) {
        this.report(`${path}/${keyword}`, `The anchor ${show(name)} is already used. Rename it.`);
      }
      anchors.set(name, schema);
      if (keyword === "$dynamicAnchor") dynamicAnchors.set(name, schema);
    }
  }

  private readChildren(schema: Subschema): void {
    for (const [name, argument] of Object.entries(schema.keywords)) {
      const holds = KEYWORDS.get(name)?.holds;
      if (!holds) continue;
      const children = new Map<string, Subschema>();
      for (const [key, source] of Object.entries(holds === "one" ? { "": argument } : argument!)) {
        const path = schema.path + pointer(holds === "one" ? [name] : [name, key]);
        children.set(key, this.read(source, path, schema.resource));
      }
      schema.children.set(name, children);
    }
  }

  private compile(schema: Subschema): void {
    if (schema.forbids) {
      schema.checks.push((_, evaluation) => evaluation.fail("No value is allowed here."));
    }
    const patternAt: PatternAt = (source, ...at) => this.pattern(source, schema.path + pointer(at));
    for (const [name, { compile }] of KEYWORDS) {
      const argument = schema.keywords[name];
      if (compile && argument !== undefined)
        schema.checks.push(compile(schema, patternAt, argument));
    }
  }

  private pattern(source: string, path: string): Pattern {
    let pattern = this.patterns.get(source);
    if (!pattern) {
      // A schema with a problem never runs, so any function can stand in for a refused pattern.
      pattern = this.newPattern(source, path) ?? (() => false);
      this.patterns.set(source, pattern);
    }
    return pattern;
  }

  private newPattern(source: string, path: string): Pattern | undefined {
    if (this.patternsSize > MAX_PATTERNS_SIZE) return undefined;
    this.patternsSize += parsingCost(source);
    try {
      const { pattern, size } = compilePattern(source);
      this.patternsSize += size;
      if (this.patternsSize <= MAX_PATTERNS_SIZE) return pattern;
      this.report(path, 'The patterns are too large together. Use "maxLength" for long counts.');
    } catch (error) {
      this.report(path, error instanceof Error ? error.message : String(error));
    }
    return undefined;
  }
}
