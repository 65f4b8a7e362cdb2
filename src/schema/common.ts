/** Scalars, and the three shapes that every area uses: enums, payloads and connections. */
import type { ArgBuilder, ObjectRef, OutputShape, OutputType } from "@pothos/core";
import { GraphQLError, Kind, valueFromASTUntyped, type ValueNode } from "graphql";
import { z } from "zod";
import { type Json, MAX_JSON_DEPTH } from "../engine/json.js";
import { ERROR_CODES, Refusal, type UserError } from "../engine/refusal.js";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page } from "../services/pages.js";
import { builder, type SchemaTypes } from "./builder.js";

/** A variable that was not sent leaves its key out, or a null in its list, so the value stays JSON. */
function jsonOfLiteral(
  node: ValueNode,
  variables?: Record<string, unknown> | null,
  depth = 0,
): unknown {
  if (depth > MAX_JSON_DEPTH)
    throw new GraphQLError(`JSON can be nested at most ${MAX_JSON_DEPTH} levels deep.`);
  const inner = (child: ValueNode) => jsonOfLiteral(child, variables, depth + 1);
  if (node.kind === Kind.LIST) return node.values.map((item) => inner(item) ?? null);
  if (node.kind !== Kind.OBJECT) return valueFromASTUntyped(node, variables);
  const entries = node.fields.map(({ name, value }) => [name.value, inner(value)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

builder.scalarType("JSON", {
  description: "Any JSON value. Keys are in snake_case, as in the documents under `schemas/`.",
  serialize: (value) => value,
  parseValue: (value) => value as NonNullable<Json>,
  parseLiteral: (node, variables) => jsonOfLiteral(node, variables) as NonNullable<Json>,
});

const instant = z.iso.datetime({ offset: true });

builder.scalarType("DateTime", {
  description: "An instant in RFC 3339 form, such as 2030-01-31T09:00:00Z.",
  serialize: (value) => new Date(value).toISOString(),
  parseValue(value) {
    const { data } = instant.safeParse(value);
    if (data) return new Date(data);
    throw new GraphQLError("A DateTime looks like 2030-01-31T09:00:00Z.");
  },
});

/** An enum whose names are its values in capitals. Each value comes with its description. */
export function enumOf<Value extends string>(
  name: string,
  descriptions: Record<Value, string | null>,
  description?: string,
) {
  const values = Object.entries<string | null>(descriptions).map(([value, meaning]) => [
    value.toUpperCase(),
    { value: value as Value, description: meaning ?? undefined },
  ]);
  return builder.enumType(name, {
    description,
    values: Object.fromEntries(values) as Record<string, { value: Value }>,
  });
}

const ErrorCode = builder.enumType("ErrorCode", { values: ERROR_CODES });

const UserErrorType = builder.objectRef<UserError>("UserError").implement({
  description: "A refusal that the caller can act on. Nothing was changed.",
  fields: (t) => ({
    code: t.expose("code", { type: ErrorCode }),
    message: t.exposeString("message"),
    path: t.exposeString("path", {
      nullable: true,
      description: "A JSON Pointer into the input. For INVALID_PROTOCOL, into the document.",
    }),
    rule: t.exposeInt("rule", {
      nullable: true,
      description: "The static validation rule, for INVALID_PROTOCOL.",
    }),
  }),
});

export interface Payload<Result> {
  result?: Result | null;
  userErrors: UserError[];
}

/** Makes a refusal data. Any other error stays an error. */
export async function attempt<Result>(running: Promise<Result>): Promise<Payload<Result>> {
  try {
    return { result: await running, userErrors: [] };
  } catch (error) {
    if (error instanceof Refusal) return { userErrors: error.errors };
    throw error;
  }
}

/** A payload with only its `userErrors`, to which the caller adds fields. */
export const payloadType = <Result>(name: string) =>
  builder.objectRef<Payload<Result>>(name).implement({
    fields: (t) => ({ userErrors: t.expose("userErrors", { type: [UserErrorType] }) }),
  });

/** A payload whose one result is under `field`. */
export function payloadOf<Type extends OutputType<SchemaTypes>>(
  name: string,
  field: string,
  type: Type,
) {
  const payload = payloadType<OutputShape<SchemaTypes, Type>>(name);
  builder.objectField(payload, field, (t) =>
    t.field({ type, nullable: true, resolve: ({ result }) => result as never }),
  );
  return payload;
}

export function connectionOf<Type extends OutputType<SchemaTypes>, Extra = unknown>(
  name: string,
  type: Type,
) {
  const connection = builder.connectionObject(
    { type, name: `${name}Connection` },
    { name: `${name}Edge` },
  );
  return connection as unknown as ObjectRef<
    SchemaTypes,
    Page<OutputShape<SchemaTypes, Type>> & Extra
  >;
}

export const pageArgs = (arg: ArgBuilder<SchemaTypes>) => ({
  first: arg.int({ description: `${DEFAULT_PAGE_SIZE} by default, and at most ${MAX_PAGE_SIZE}.` }),
  after: arg.string({ description: "The `endCursor` of the page before." }),
});
