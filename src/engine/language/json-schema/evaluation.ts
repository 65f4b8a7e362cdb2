import { pointer, type Problem } from "../../json.js";
import type { Resource, Subschema } from "./subschema.js";

export const MAX_PROBLEMS = 100;

/** A step is about the work of applying one small subschema to one value. */
const MAX_STEPS = 2_000_000;
const MAX_NESTING = 600;

export type Key = string | number;

/** What one keyword does with a value. */
export type Check = (value: unknown, evaluation: Evaluation) => void;

class TooCostly extends Error {}

/** The `$dynamicAnchor`s in force, and the results already worked out under them. */
class Scope {
  readonly results = new Map<Subschema, Map<unknown, Evaluation>>();
  private readonly entered = new Map<Resource, Scope>();

  constructor(readonly anchors: ReadonlyMap<string, Subschema>) {}

  enter(resource: Resource, budget: Budget): Scope {
    if (resource.dynamicAnchors.size === 0) return this;
    let scope = this.entered.get(resource);
    if (!scope) {
      // The outermost anchor of a name wins.
      const anchors = new Map([...resource.dynamicAnchors, ...this.anchors]);
      budget.spend(anchors.size);
      scope = anchors.size === this.anchors.size ? this : new Scope(anchors);
      this.entered.set(resource, scope);
    }
    return scope;
  }
}

/** Counts work rather than time, so that the same value always gets the same answer. */
class Budget {
  private steps = 0;

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new TooCostly();
  }
}

/** One subschema applied to one value. Paths are relative to that value. */
export class Evaluation {
  readonly problems: Problem[] = [];
  /** The properties or items that some keyword has dealt with, for `unevaluated*`. */
  private evaluated: Set<Key> | undefined;

  constructor(
    readonly scope: Scope,
    readonly budget: Budget,
    private readonly nesting: number,
  ) {}

  get valid(): boolean {
    return this.problems.length === 0;
  }

  /** Applies a subschema and leaves it to the caller what the result means. */
  attempt(schema: Subschema, value: unknown): Evaluation {
    this.budget.spend(1 + schema.checks.length / 4);
    if (this.nesting > MAX_NESTING) throw new TooCostly();
    const scope = this.scope.enter(schema.resource, this.budget);
    const known = scope.results.get(schema)?.get(value);
    if (known) return known;

    const result = new Evaluation(scope, this.budget, this.nesting + 1);
    for (const check of schema.checks) check(value, result);
    // Without this, references that fan out would take exponential time.
    if (schema.referenced) {
      scope.results.set(schema, (scope.results.get(schema) ?? new Map()).set(value, result));
    }
    return result;
  }

  /** Takes over the result of another subschema on the same value. */
  adopt(result: Evaluation): void {
    this.budget.spend((result.problems.length + (result.evaluated?.size ?? 0)) / 4);
    for (const problem of result.problems) this.add(problem);
    for (const key of result.evaluated ?? []) this.markEvaluated(key);
  }

  /** Applies a subschema to one property or item. */
  descend(key: Key, schema: Subschema, child: unknown): void {
    this.markEvaluated(key);
    const { problems } = this.attempt(schema, child);
    for (const { path, message } of problems) this.fail(message, key, path);
  }

  fail(message: string, key?: Key, below = ""): void {
    const path = key === undefined ? "" : pointer([key]) + below;
    this.budget.spend(2 + path.length / 64);
    this.add({ path, message });
  }

  /** An object's keys, paid for. */
  keysOf(object: object): string[] {
    const keys = Object.keys(object);
    this.budget.spend(keys.length);
    return keys;
  }

  markEvaluated(key: Key): void {
    (this.evaluated ??= new Set()).add(key);
  }

  isEvaluated(key: Key): boolean {
    return this.evaluated?.has(key) ?? false;
  }

  private add(problem: Problem): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push(problem);
  }
}

export function evaluate(root: Subschema, value: unknown): Problem[] {
  try {
    const { problems } = new Evaluation(new Scope(new Map()), new Budget(), 0).attempt(root, value);
    const distinct = new Map(problems.map((problem) => [problem.path + problem.message, problem]));
    return [...distinct.values()];
  } catch (error) {
    if (!(error instanceof TooCostly)) throw error;
    return [{ path: "", message: "Too large or too deeply nested to check. Send less." }];
  }
}
