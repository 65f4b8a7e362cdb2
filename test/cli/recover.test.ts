import { readdir } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/client.js";
import { startServer } from "../../src/server/server.js";
import { readSettings } from "../../src/server/settings.js";
import { freshDatabase, freshPostgres, onPostgres } from "../support/database.js";
import { launch, scratchFolder } from "./run.js";

const recover = (env: NodeJS.ProcessEnv) => launch(env, ["token", "recover"]).ended;

test("access to the database gives a new operator token", async () => {
  const database = await freshDatabase();
  const env = {
    PORT: "0",
    EMPANEL_LOG_LEVEL: "silent",
    DATABASE_URL: database.url,
    EMPANEL_DATA_DIR: database.dataDir,
  };
  let server = await startServer(readSettings(env));
  onTestFinished(() => server.stop().then(() => database.drop()));

  const whileServing = await recover(env);
  expect(whileServing.code).toBe(onPostgres ? 0 : 1);
  expect(whileServing.stderr).toContain(onPostgres ? "shown only once" : "stop the server first");
  await server.stop();
  const token = (await recover(env)).stdout.trim();
  server = await startServer(readSettings(env));
  expect(await createClient({ url: server.url, token }).me()).toMatchObject({
    firstParty: true,
    scopes: expect.arrayContaining(["OPERATE"]),
  });
});

test("a wrong folder is refused, and no database is made in it", async () => {
  const folder = await scratchFolder();
  for (const dataDir of [folder, join(folder, "misspelt")]) {
    expect(await recover({ EMPANEL_DATA_DIR: dataDir })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("holds no database"),
    });
  }
  expect(await readdir(folder)).toEqual([]);
});

test.runIf(onPostgres)(
  "a wrong PostgreSQL database is refused, and no table is made in it",
  async () => {
    const database = await freshPostgres();
    onTestFinished(() => database.drop());
    expect(await recover({ DATABASE_URL: database.url })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not an Empanel database"),
    });
    const client = new pg.Client(database.url);
    await client.connect();
    const tables = await client
      .query("SELECT FROM pg_tables WHERE schemaname = 'public'")
      .finally(() => client.end());
    expect(tables.rowCount).toBe(0);
  },
);
