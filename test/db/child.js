// A server in miniature, for tests that kill one: `node child.js DATA_DIR [die-while-creating]`.
// It commits rows for ever, and prints the id of each after its commit.
import fs from "node:fs";
import { openDatabase } from "../../dist/db/database.js";

const [dataDir, mode] = process.argv.slice(2);

if (mode === "die-while-creating") {
  // PGlite takes a folder that has this file for a whole database.
  const { writeFileSync } = fs;
  fs.writeFileSync = (file, ...rest) => {
    writeFileSync(file, ...rest);
    if (file.endsWith("PG_VERSION")) process.kill(process.pid, "SIGKILL");
  };
}

const { pool } = await openDatabase({ dataDir, onError: console.error });
await pool.query("CREATE TABLE IF NOT EXISTS note (id serial PRIMARY KEY)");
for (;;) {
  const { rows } = await pool.query("INSERT INTO note DEFAULT VALUES RETURNING id");
  fs.writeSync(1, `${rows[0].id}\n`);
}
