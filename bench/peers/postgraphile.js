// PostGraphile over two single-statement SQL functions.
import { createServer } from "node:http";
import pg from "pg";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";

const connectionString = process.env.DATABASE_URL;
const client = new pg.Client(connectionString);
await client.connect();
await client.query(`
  CREATE TABLE seat (
    id int PRIMARY KEY, process int NOT NULL, status text NOT NULL DEFAULT 'open',
    hold_until timestamptz, verdict text, rationale text
  );
  CREATE INDEX ON seat (id) WHERE status = 'open';
  INSERT INTO seat SELECT n, n / 2 FROM generate_series(1, ${Number(process.argv[2])}) AS n;

  CREATE FUNCTION claim() RETURNS seat LANGUAGE sql AS $$
    UPDATE seat SET status = 'held', hold_until = now() + interval '2 hours'
    WHERE id = (SELECT id FROM seat WHERE status = 'open' ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING *
  $$;
  CREATE FUNCTION respond(seat_id int, verdict text, rationale text) RETURNS seat LANGUAGE sql AS $$
    UPDATE seat SET status = 'completed', verdict = respond.verdict, rationale = respond.rationale
    WHERE id = seat_id AND status = 'held' AND hold_until > now()
    RETURNING *
  $$`);
await client.end();

const instance = postgraphile({
  extends: [PostGraphileAmberPreset],
  pgServices: [makePgService({ connectionString, schemas: ["public"] })],
});
const server = createServer();
await instance.createServ(grafserv).addTo(server);
await instance.getSchema();
server.listen(0, "127.0.0.1", () =>
  console.log(`ready at http://127.0.0.1:${server.address().port}`),
);
