// Prints the built server's schema to schemas/api.graphql.
import { writeFileSync } from "node:fs";
import { printSchema } from "graphql";
import { schema } from "../dist/resolvers/index.js";

writeFileSync(new URL("../schemas/api.graphql", import.meta.url), `${printSchema(schema)}\n`);
