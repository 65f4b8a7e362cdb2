/** The OpenAPI document, made from the definitions that validate the requests. */
import { z } from "zod";
import { exportRecords } from "../../services/rlhf/export.js";
import type { Access } from "../../services/use-case.js";
import * as shapes from "../operations/shapes.js";
import { VERSION } from "../version.js";
import { type Endpoint, endpoints } from "./endpoints.js";

const problem = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe("The same codes as the GraphQL API's."),
    detail: z.string(),
    errors: z
      .array(
        z.object({
          code: z.string(),
          message: z.string(),
          path: z.string().optional().describe("A JSON Pointer into the input."),
          rule: z.int().optional().describe("The static rule that a protocol document breaks."),
        }),
      )
      .optional(),
  })
  .describe("RFC 9457 problem details.");

const upload = z.object({ upload_id: z.string(), size_bytes: z.int(), content_hash: z.string() });

const NAMED: Record<string, z.ZodType> = {
  ReviewProtocol: shapes.protocol,
  ReviewProcess: shapes.reviewProcess,
  ReviewAssignment: shapes.assignment,
  ReviewAssignmentWithBundle: shapes.assignmentWithBundle,
  Bundle: shapes.bundle,
  Material: shapes.material,
  Seat: shapes.seat,
  Upload: upload,
  Problem: problem,
};

const uri = (name: string): string => `#/components/schemas/${name}`;
const json = (schema: object) => ({ "application/json": { schema } });
const BYTES = { "*/*": {} };
const REFUSED = { default: { $ref: "#/components/responses/Refused" } };

const replyName = ({ name, operation }: Endpoint): string =>
  Object.keys(NAMED).find((key) => NAMED[key] === operation.output) ??
  `${name.charAt(0).toUpperCase()}${name.slice(1)}Reply`;

function componentSchemas() {
  const registry = z.registry<{ id: string }>();
  const replies = endpoints.map((one) => [replyName(one), one.operation.output] as const);
  for (const [id, shape] of new Map([...Object.entries(NAMED), ...replies])) {
    registry.add(shape, { id });
  }
  return Object.fromEntries(
    Object.entries(z.toJSONSchema(registry, { uri }).schemas).map(
      ([id, { $id: _id, $schema: _dialect, ...schema }]) => [id, schema],
    ),
  );
}

const securityOf = (access: Access): object[] =>
  access === "anyone" ? [{ token: [] }, {}] : [access].flat().map((scope) => ({ token: [scope] }));

const parameter = (place: "path" | "query", name: string, shape: z.ZodType) => ({
  in: place,
  name,
  required: place === "path",
  description: shape.description,
  schema: shapes.jsonSchemaOf(withoutNull(shape), "input"),
});

/** A query string leaves a value out. It cannot say null. */
const withoutNull = (shape: z.ZodType): z.ZodType =>
  shape instanceof z.ZodOptional || shape instanceof z.ZodNullable
    ? withoutNull(shape.unwrap() as z.ZodType)
    : shape;

function describe(endpoint: Endpoint) {
  const { name, method, path, operation } = endpoint;
  const fields = Object.entries<z.ZodType>(operation.input.shape);
  const inPath = fields.filter(([field]) => path.split("/").includes(`:${field}`));
  const others = fields.filter((field) => !inPath.includes(field));
  const body = shapes.jsonSchemaOf(z.strictObject(Object.fromEntries(others)), "input");
  return {
    operationId: name,
    summary: operation.summary,
    security: securityOf(operation.access),
    parameters: [
      ...inPath.map((field) => parameter("path", ...field)),
      ...(method === "GET" ? others.map((field) => parameter("query", ...field)) : []),
    ],
    requestBody:
      method === "POST" && others.length > 0
        ? { required: body.required !== undefined, content: json(body) }
        : undefined,
    responses: {
      200: { description: "Done.", content: json({ $ref: uri(replyName(endpoint)) }) },
      ...REFUSED,
    },
  };
}

const header = (description: string) => ({ description, schema: { type: "string" } });

/** The routes that stream bytes. */
function streamingPaths() {
  const { program, format, mapping } = exportRecords.input.shape;
  const { schema, ...mapped } = parameter("query", "mapping", mapping);
  return {
    "/api/uploads": {
      post: {
        operationId: "upload",
        summary: "Upload a file, to attach by its `upload_id`",
        security: securityOf(["contribute", "operate"]),
        requestBody: { required: true, content: BYTES },
        responses: {
          201: { description: "Stored.", content: json({ $ref: uri("Upload") }) },
          ...REFUSED,
        },
      },
    },
    "/api/materials/{id}": {
      get: {
        operationId: "getMaterial",
        summary: "Download a material",
        security: securityOf("anyone"),
        parameters: [parameter("path", "id", z.string())],
        responses: {
          200: {
            description: "Its bytes.",
            headers: { ETag: header("The content hash.") },
            content: BYTES,
          },
          ...REFUSED,
        },
      },
    },
    "/api/programs/{slug}/export": {
      get: {
        operationId: "exportRecords",
        summary: "Download a program's accepted records",
        security: securityOf(exportRecords.access),
        parameters: [
          parameter("path", "slug", program),
          parameter("query", "format", format),
          { ...mapped, content: json(schema) },
        ],
        responses: {
          200: {
            description: "The records, in that format.",
            headers: { "Empanel-Cursor": header("Where to follow later changes from.") },
            content: BYTES,
          },
          ...REFUSED,
        },
      },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    const path = endpoint.path.replaceAll(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [endpoint.method.toLowerCase()]: describe(endpoint) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Empanel", version: VERSION },
    paths: { ...paths, ...streamingPaths() },
    components: {
      schemas: componentSchemas(),
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Refused: {
          description: "The request was refused, or it failed.",
          content: { "application/problem+json": { schema: { $ref: uri("Problem") } } },
        },
      },
    },
  };
}
