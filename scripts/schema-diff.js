// Prisma's schema engine as WebAssembly, which needs no download and no database.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";

// The package's own entry imports the .wasm file, which Node 20 does only behind a flag.
const entry = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm");
const { instance } = await WebAssembly.instantiate(
  readFileSync(entry.replace(/\.js$/, "_bg.wasm")),
  { "./schema_engine_bg.js": bindings },
);
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

// The engine insists on a driver adapter, though comparing two schemas needs no answers.
const identity = { provider: "postgres", adapterName: "none" };
const noRows = async () => ({ columnNames: [], columnTypes: [], rows: [] });
const adapter = bindMigrationAwareSqlAdapterFactory({
  ...identity,
  connect: async () => ({
    ...identity,
    queryRaw: noRows,
    executeRaw: async () => 0,
    executeScript: async () => {},
    startTransaction: noRows,
    dispose: noRows,
  }),
  connectToShadowDb: noRows,
});

function target(content) {
  if (content === undefined) return { tag: "empty" };
  return { tag: "schemaDatamodel", files: [{ path: "schema.prisma", content }] };
}

/**
 * The SQL that turns one Prisma schema, or an empty database, into another. Undefined if none.
 * @param {string | undefined} from
 * @param {string} to
 * @returns {Promise<string | undefined>}
 */
export async function diffSchemas(from, to) {
  const datamodels = [["schema.prisma", to]];
  const engine = await bindings.SchemaEngine.new({ datamodels }, () => {}, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: target(from),
    to: target(to),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  if (exitCode === 0) return undefined;
  // The schema is always there, and asking for it takes a right that a role may not have.
  return `${stdout.replace(/-- CreateSchema\n.*"public";/, "").trim()}\n`;
}
