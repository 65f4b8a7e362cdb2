/** Structured output, for the rubrics whose schema it can follow. The rubric check still decides. */
import type Anthropic from "@anthropic-ai/sdk";
import { jsonSchemaOutputFormat } from "@anthropic-ai/sdk/helpers/json-schema";
import { isJsonObject, type Json, type JsonObject } from "../../engine/json.js";

/** The SDK passes these on, or moves them into a description. Others change a value's structure. */
const KEYWORDS = new Set(
  `$schema $id $comment title description default examples type enum const
   properties required additionalProperties items minItems maxItems uniqueItems
   minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
   minLength maxLength pattern format`.split(/\s+/),
);

/** The API refuses a schema with many optional or many-typed properties. This stays well short. */
const MAX_CHOICES = 14;

const CITATION = {
  type: "object",
  properties: {
    resource_uri: { type: "string" },
    locator: { type: "string" },
    quote: { type: "string" },
  },
  required: ["resource_uri"],
};

export function outputFormatOf(response: JsonObject): Anthropic.JSONOutputFormat | undefined {
  if (choicesIn(response) > MAX_CHOICES) return undefined;
  const properties: JsonObject = {
    response,
    rationale_md: { type: "string" },
    citations: { type: "array", items: CITATION },
    confidence: { type: "number" },
  };
  const reply = { type: "object", properties, required: Object.keys(properties) };
  // Without its `parse`, which would throw on the very replies that must be kept as invalid.
  const { type, schema } = jsonSchemaOutputFormat(reply as { type: "object" });
  return { type, schema };
}

/** Infinite where structured output would refuse the schema, or rule out what the rubric asks for. */
function choicesIn(schema: Json | undefined): number {
  if (!isJsonObject(schema) || !Object.keys(schema).every((key) => KEYWORDS.has(key))) {
    return Infinity;
  }
  const literals = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(literals)) {
    const arePlain = literals.every((value) => value === null || typeof value !== "object");
    return literals.length > 0 && arePlain ? 0 : Infinity;
  }
  const { type } = schema;
  if (type === "object") return choicesInObject(schema);
  if (type === "array") return choicesIn(schema.items);
  if (!Array.isArray(type)) return type ? 0 : Infinity;
  return type.includes("object") || type.includes("array") ? Infinity : 1;
}

/** Structured output closes every object, so it must name all the properties that it is meant to have. */
function choicesInObject({ properties, required = [], additionalProperties }: JsonObject): number {
  if (!isJsonObject(properties) || !Array.isArray(required) || additionalProperties)
    return Infinity;
  const names: Json[] = Object.keys(properties);
  if (names.length === 0 || !required.every((name) => names.includes(name))) return Infinity;
  const optional = names.length - required.length;
  return Object.values(properties).reduce((sum: number, one) => sum + choicesIn(one), optional);
}
