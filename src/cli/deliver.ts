import { type LineWriter, recordLines } from "../rlhf/files/lines.js";
import { connect, type Connection } from "./connection.js";
import { install, ownShards, withStaging } from "./deliver/folder.js";
import { commit, departedInHistory, isRepository } from "./deliver/git.js";
import { type Shards, writeShards } from "./deliver/shards.js";
import { download } from "./download.js";
import { Failure } from "./errors.js";
import { readMapping } from "./mapping-file.js";
import { count, note, type OutputOptions, printResult } from "./output.js";

const ATTEMPTS = 3;

interface Options extends OutputOptions {
  program: string;
  mapping?: string;
}

export async function deliver(dir: string, options: Options): Promise<void> {
  const { program } = options;
  const connection = connect();
  const lineOf = recordLines(await readMapping(options.mapping));

  const result = await withStaging(dir, async (staging) => {
    const earlier = await ownShards(dir, program);
    const delivery = await stage(connection, program, lineOf, staging);
    const { card, files } = await install({ dir, staging, program }, earlier, delivery);
    const records = delivery.ids.length;
    const message = `Deliver ${count(records, "record")} of ${program}`;
    return {
      records,
      shards: delivery.shards.length,
      card,
      commit: isRepository(dir) ? await commit(dir, files, message) : null,
      removedButInHistory: await departedInHistory(dir, delivery.ids),
    };
  });

  const holds = `${dir} holds ${count(result.records, "record")} in ${count(result.shards, "shard")}.`;
  printResult(options, result, result.commit ? `${holds} Committed ${result.commit}.` : holds);
  if (result.card !== "README.md") note(`README.md is not ours, so the card is ${result.card}.`);
  const departed = result.removedButInHistory;
  if (departed.length > 0) {
    const some = departed.slice(0, 10).join(", ") + (departed.length > 10 ? ", …" : "");
    note(
      `The git history still holds ${count(departed.length, "record")} withdrawn or rejected since delivery: ${some}\n` +
        "To erase them, rewrite that history, here and in every clone.",
    );
  }
}

/** Downloads again if a record left the set meanwhile, since a commit is hard to take back. */
async function stage(
  connection: Connection,
  program: string,
  lineOf: LineWriter,
  staging: string,
): Promise<Shards> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { cursor, bytes } = await download(connection, { program, format: "record" });
    const delivery = await writeShards(bytes, lineOf, staging);
    const removed = await removedSince(connection, program, cursor);
    if (!delivery.ids.some((id) => removed.has(id))) return delivery;
  }
  throw new Failure(
    "Records kept leaving the accepted set during the download. Try again.",
    "BUSY",
  );
}

async function removedSince({ client }: Connection, program: string, cursor: string) {
  const removed = new Set<string>();
  for (let after = cursor; ;) {
    const { nodes, pageInfo } = await client.rlhfChanges({ program, after });
    for (const { kind, recordId } of nodes) if (kind === "REMOVE") removed.add(recordId);
    if (!pageInfo.hasNextPage) return removed;
    after = pageInfo.endCursor!;
  }
}
