// `npm run migration -- NAME` writes the SQL that takes the schema as last migrated to the schema
// as it is now. With no snapshot of the former, it writes the first migration.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { diffSchemas } from "./schema-diff.js";

const FOLDER = "prisma/migrations";
const SNAPSHOT = `${FOLDER}/schema.snapshot`;

function fail(message) {
  console.error(message);
  process.exit(1);
}

const name = process.argv[2] ?? "";
if (!/^[a-z][a-z0-9_]*$/.test(name)) fail("Usage: npm run migration -- name_in_snake_case");

const numbers = readdirSync(FOLDER).map((entry) => Number.parseInt(entry, 10) || 0);
const before = existsSync(SNAPSHOT) ? readFileSync(SNAPSHOT, "utf8") : undefined;
if (before === undefined && numbers.includes(1)) {
  fail(`${SNAPSHOT} is missing. Restore it, or delete the first migration to write that again.`);
}

const schema = readFileSync("prisma/schema.prisma", "utf8");
const sql = await diffSchemas(before, schema);
if (sql === undefined) fail("The schema needs no migration.");

const number = before === undefined ? 1 : Math.max(...numbers) + 1;
const migration = `${FOLDER}/${String(number).padStart(4, "0")}_${name}`;
mkdirSync(migration);
writeFileSync(`${migration}/migration.sql`, sql);
writeFileSync(SNAPSHOT, schema);
console.log(`Wrote ${migration}/migration.sql`);
