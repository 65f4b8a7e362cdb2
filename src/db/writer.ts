/** The connection on which groups are committed. */
import type { Database } from "./database.js";
import { rethrowUnanswered } from "./errors.js";
import { oneAtATime, pipelinedOn, type Query, queryOn } from "./sql.js";

// Every statement of a group goes by key, so each is planned once, however small the tables were
// then. Planning them afresh would cost more than running them.
const SETTINGS = {
  plan_cache_mode: "force_generic_plan",
  enable_seqscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  // A commit from memory takes its locks in no order, so it must give way at once.
  lock_timeout: "10ms",
};

export const WRITER_SETTINGS = Object.entries(SETTINGS)
  .map(([name, value]) => `SET ${name} = '${value}'`)
  .join(";");

const USUAL_SETTINGS = Object.keys(SETTINGS)
  .map((name) => `RESET ${name}`)
  .join(";");

/** If `work` fails, the transaction that it left open is rolled back. */
export async function asWriter<Result>(
  { pool, writer }: Database,
  work: (query: Query) => Promise<Result>,
): Promise<Result> {
  const client = await (writer ?? pool).connect();
  let broken = false;
  const tidy = (text: string) => client.query(text).catch(() => (broken = true));
  try {
    if (!writer) await client.query(WRITER_SETTINGS);
    const query = writer ? pipelinedOn(client) : oneAtATime(queryOn(client));
    return await work((statement, ...values) =>
      query(statement, ...values).catch(rethrowUnanswered),
    );
  } catch (error) {
    await tidy("ROLLBACK");
    throw error;
  } finally {
    if (!writer) await tidy(USUAL_SETTINGS);
    client.release(broken);
  }
}
