/** The keywords that apply subschemas, to the value itself or to its parts. */
import { z } from "zod";
import { isJsonObject } from "../../json.js";
import { mustBe } from "../shape-problems.js";
import { allOf, clip, counted, join, show } from "../wording.js";
import { nonNegativeInteger } from "./assertions.js";
import type { Check, Evaluation } from "./evaluation.js";
import type { Keyword, PatternAt } from "./keyword.js";
import { childOf, childrenOf, namedChildren, type Subschema } from "./subschema.js";

export const ONE_SCHEMA = { shape: z.unknown(), holds: "one" } as const;
const SCHEMA_LIST = { shape: z.array(z.unknown()).min(1), holds: "many" } as const;
export const NAMED_SCHEMAS = {
  shape: z.custom(isJsonObject, { error: ({ input }) => mustBe("an object of schemas", input) }),
  holds: "many",
} as const;

/** A keyword whose value is one subschema. */
const single = (
  keyword: string,
  compile: (child: Subschema, schema: Subschema, patternAt: PatternAt) => Check,
): Keyword => ({
  ...ONE_SCHEMA,
  compile: (schema, patternAt) => compile(childOf(schema, keyword)!, schema, patternAt),
});

const adoptAll =
  (keyword: string) =>
  (schema: Subschema): Check => {
    const children = childrenOf(schema, keyword);
    return (value, evaluation) => {
      for (const child of children) evaluation.adopt(evaluation.attempt(child, value));
    };
  };

function alternatives(keyword: "anyOf" | "oneOf", schema: Subschema): Check {
  const branches = childrenOf(schema, keyword);
  return (value, evaluation) => {
    // No branch is passed over, since each one that fits adds to what counts as evaluated.
    const results = branches.map((branch) => evaluation.attempt(branch, value));
    const fitting = results.filter((result) => result.valid);
    for (const result of fitting) evaluation.adopt(result);
    if (fitting.length === 0) {
      evaluation.fail(`Must fit one of the alternatives. ${firstProblems(results)}`);
    } else if (keyword === "oneOf" && fitting.length > 1) {
      const numbers = results.flatMap((result, index) => (result.valid ? [`(${index + 1})`] : []));
      evaluation.fail(`Must fit exactly one alternative, but fits ${join(numbers, "and")}.`);
    }
  };
}

const firstProblems = (results: Evaluation[]): string =>
  results
    .slice(0, 8)
    .map(({ problems: [first] }, index) => {
      const where = first?.path ? `At ${clip(first.path, 80)}: ` : "";
      return `(${index + 1}) ${where}${clip(first?.message ?? "", 200)}`;
    })
    .join(" ");

const propertyPatterns = (schema: Subschema, patternAt: PatternAt) =>
  [...namedChildren(schema, "patternProperties")].map(([source, child]) => ({
    matches: patternAt(source, "patternProperties", source),
    child,
  }));

/** Applies a subschema to the properties that other keywords have left. */
function otherProperties(
  child: Subschema,
  isTaken: (name: string, evaluation: Evaluation) => boolean,
  hint = "",
): Check {
  return (value, evaluation) => {
    if (!isJsonObject(value)) return;
    for (const name of evaluation.keysOf(value)) {
      if (isTaken(name, evaluation)) continue;
      if (!child.forbids) {
        evaluation.descend(name, child, value[name]);
        continue;
      }
      evaluation.markEvaluated(name);
      evaluation.fail(`The property ${show(name)} is not allowed.${hint}`, name);
    }
  };
}

/** Applies to each item the subschema, if any, that is chosen for its index. */
const eachItem =
  (choose: (index: number, evaluation: Evaluation) => Subschema | undefined): Check =>
  (value, evaluation) => {
    if (!Array.isArray(value)) return;
    evaluation.budget.spend(value.length / 16);
    value.forEach((item, index) => {
      const child = choose(index, evaluation);
      if (child) evaluation.descend(index, child, item);
    });
  };

function contains(child: Subschema, { keywords }: Subschema): Check {
  const least = Number(keywords.minContains ?? 1);
  const most = Number(keywords.maxContains ?? Infinity);
  const described = clip(JSON.stringify(keywords.contains), 200);
  return (value, evaluation) => {
    if (!Array.isArray(value)) return;
    let count = 0;
    value.forEach((item, index) => {
      if (!evaluation.attempt(child, item).valid) return;
      evaluation.markEvaluated(index);
      count += 1;
    });
    if (count >= least && count <= most) return;
    const bound =
      count < least ? `at least ${counted(least, "item")}` : `at most ${counted(most, "item")}`;
    evaluation.fail(`Must have ${bound} fitting ${described}, not ${count}.`);
  };
}

/** In the order they run: `unevaluated*` must come after all the others. */
export const APPLICATORS: Record<string, Keyword> = {
  $ref: { shape: z.string(), inPlace: true, compile: adoptAll("$ref") },
  $dynamicRef: {
    shape: z.string(),
    inPlace: true,
    compile: (schema) => (value, evaluation) => {
      const { dynamicName } = schema;
      const outer = dynamicName ? evaluation.scope.anchors.get(dynamicName) : undefined;
      evaluation.adopt(evaluation.attempt(outer ?? childOf(schema, "$dynamicRef")!, value));
    },
  },

  allOf: { ...SCHEMA_LIST, inPlace: true, compile: adoptAll("allOf") },
  anyOf: { ...SCHEMA_LIST, inPlace: true, compile: (schema) => alternatives("anyOf", schema) },
  oneOf: { ...SCHEMA_LIST, inPlace: true, compile: (schema) => alternatives("oneOf", schema) },
  not: {
    inPlace: true,
    ...single("not", (child, { keywords }) => {
      const message = `Must not fit ${clip(JSON.stringify(keywords.not), 200)}.`;
      return (value, evaluation) => {
        if (evaluation.attempt(child, value).valid) evaluation.fail(message);
      };
    }),
  },
  if: {
    inPlace: true,
    ...single("if", (condition, schema) => (value, evaluation) => {
      const result = evaluation.attempt(condition, value);
      if (result.valid) evaluation.adopt(result);
      const branch = childOf(schema, result.valid ? "then" : "else");
      if (branch) evaluation.adopt(evaluation.attempt(branch, value));
    }),
  },
  // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's name, and not a function.
  then: { ...ONE_SCHEMA, inPlace: true },
  else: { ...ONE_SCHEMA, inPlace: true },
  dependentSchemas: {
    ...NAMED_SCHEMAS,
    inPlace: true,
    compile: (schema) => {
      const dependents = namedChildren(schema, "dependentSchemas");
      return (value, evaluation) => {
        if (!isJsonObject(value)) return;
        for (const name of evaluation.keysOf(value)) {
          const child = dependents.get(name);
          if (child) evaluation.adopt(evaluation.attempt(child, value));
        }
      };
    },
  },

  properties: {
    ...NAMED_SCHEMAS,
    compile: (schema) => {
      const declared = namedChildren(schema, "properties");
      return (value, evaluation) => {
        if (!isJsonObject(value)) return;
        for (const name of evaluation.keysOf(value)) {
          const child = declared.get(name);
          if (child) evaluation.descend(name, child, value[name]);
        }
      };
    },
  },
  patternProperties: {
    ...NAMED_SCHEMAS,
    compile: (schema, patternAt) => {
      const patterns = propertyPatterns(schema, patternAt);
      return (value, evaluation) => {
        if (!isJsonObject(value)) return;
        for (const name of evaluation.keysOf(value)) {
          for (const { matches, child } of patterns) {
            if (matches(name, evaluation)) evaluation.descend(name, child, value[name]);
          }
        }
      };
    },
  },
  additionalProperties: single("additionalProperties", (child, schema, patternAt) => {
    const declared = namedChildren(schema, "properties");
    const patterns = propertyPatterns(schema, patternAt);
    return otherProperties(
      child,
      (name, evaluation) =>
        declared.has(name) || patterns.some(({ matches }) => matches(name, evaluation)),
      declared.size > 0 ? ` The schema names ${allOf([...declared.keys()])}.` : "",
    );
  }),
  propertyNames: single("propertyNames", (child) => (value, evaluation) => {
    if (!isJsonObject(value)) return;
    for (const name of evaluation.keysOf(value)) {
      for (const { message } of evaluation.attempt(child, name).problems) {
        evaluation.fail(`The property's name is not allowed. ${message}`, name);
      }
    }
  }),

  prefixItems: {
    ...SCHEMA_LIST,
    compile: (schema) => {
      const prefix = childrenOf(schema, "prefixItems");
      return eachItem((index) => prefix[index]);
    },
  },
  items: single("items", (child, schema) => {
    const start = namedChildren(schema, "prefixItems").size;
    return eachItem((index) => (index < start ? undefined : child));
  }),
  contains: single("contains", contains),
  minContains: { shape: nonNegativeInteger },
  maxContains: { shape: nonNegativeInteger },

  unevaluatedProperties: single("unevaluatedProperties", (child) =>
    otherProperties(child, (name, evaluation) => evaluation.isEvaluated(name)),
  ),
  unevaluatedItems: single("unevaluatedItems", (child) =>
    eachItem((index, evaluation) => (evaluation.isEvaluated(index) ? undefined : child)),
  ),
};
